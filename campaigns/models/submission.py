from django.db import models


class Submission(models.Model):
    """A form that was carried out, remembered so that sending it again does nothing. See `campaigns.web.once`."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    location = models.TextField(blank=True, help_text="Where its answer sent the browser.")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.fingerprint
