"""The commands of `jedi-tracker`, a module each. They import models only once Django is set up."""
