from django import forms


class WebhookForm(forms.Form):
    address = forms.CharField(
        label="Webhook URL",
        help_text="Whoever has it can post to the channel, so it is not shown again.",
        max_length=300,
        widget=forms.TextInput({"autocomplete": "off", "inputmode": "url", "spellcheck": "false"}),
    )
