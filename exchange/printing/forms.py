from django import forms

from exchange.printing.pdf import Paper


class PdfForm(forms.Form):
    paper = forms.ChoiceField(choices=[(paper, paper) for paper in Paper], required=False)
    cards = forms.ChoiceField(choices=[("yes", "yes"), ("no", "no")], required=False)

    def clean_paper(self) -> Paper:
        return Paper(self.cleaned_data["paper"] or Paper.A4)

    def clean_cards(self) -> bool:
        return bool(self.cleaned_data["cards"] != "no")
