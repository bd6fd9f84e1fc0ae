"""The settings that are the same on every host."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries templates/, static/ and the manual inside this package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",  # or its reference page would load from a CDN
    "pgtrigger",
    "campaigns",
    "powers",
    "characters",
    "mettle",
    "play",
    "exchange",
]

MIDDLEWARE = [
    "jedi.hosting.middleware.content_security_policy",
    "jedi.hosting.middleware.untrusted_proxy",
    "django.middleware.security.SecurityMiddleware",
    "jedi.hosting.middleware.Compression",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "jedi.hosting.middleware.no_store",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "jedi.hosting.limits.sizes.chunked_bodies",
    "jedi.hosting.middleware.OnlyText",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "jedi.hosting.middleware.explain_errors",
    "jedi.hosting.limits.sizes.size_limit",
    "jedi.hosting.limits.rates.RateLimits",
    "jedi.hosting.limits.files.one_file_at_a_time",
    "jedi.hosting.middleware.SignInRequired",
    "campaigns.web.once.OnceMiddleware",
    "campaigns.web.pages.RefusalMiddleware",
    "campaigns.web.pages.read_once",
]

ROOT_URLCONF = "jedi.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "environment": "jedi.jinja.environment",
            "context_processors": ["jedi.hosting.live.context.live", "exchange.archive.views.waiting_arrivals"],
        },
    },
]
# Each worker's own. Whatever is in it is keyed by a revision in the database, so no worker has to be told of a change.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 8000},
    }
}
FORM_RENDERER = "campaigns.web.widgets.Renderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static", ("docs/images", ASSETS / "docs/images")]
WHITENOISE_USE_FINDERS = True
WHITENOISE_ROOT = ASSETS / "static/root"  # a service worker controls only the addresses below its own

# Of what is typed or pasted, which unlike a file is held in memory. Most views take less.
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 1024 * 1024

AUTH_USER_MODEL = "campaigns.User"
AUTHENTICATION_BACKENDS = ["campaigns.accounts.backend.Accounts"]
SECURE_REFERRER_POLICY = "same-origin"  # some addresses are secrets, and a lone button goes back by the referrer
CSRF_FAILURE_VIEW = "jedi.hosting.errors.stale_form"
# A phone at the table stays signed in from one game to the next.
SESSION_COOKIE_AGE = 180 * 24 * 60 * 60
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

USE_I18N = False
TIME_ZONE = "UTC"
