import pytest

from exchange.formats.html_text import read_html
from exchange.formats.parsed import Unreadable


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>One\ntwo</p>\n<p>&nbsp;</p><p>Three<br />\nfour</p>", "One two\n\nThree\nfour"),
        ("<ul><li>a</li>\n<li>b <em>c</em></li></ul>", "a\nb c"),
        ("<table><tr><td>a</td><td>b</td></tr></table>", "a b"),
        ("no tags\n2 < 3 > 1 --> &lt;b&gt;", "no tags\n2 < 3 > 1 --> <b>"),
        ("a<script>b<p></script><!-- <p>c</p> --><style>d</style>e", "ae"),
        ("&#" + "9" * 5000, "\ufffd"),
        (f'<img src="data:image/png;base64,{"A" * 2_000_000}"><p>After a picture</p>', "After a picture"),
        ("<div>a<br></div><div><div>b</div></div>", "a\nb"),
        ("<p>a\x00\ud800b</p>", "ab"),
        ("Range <short or so", "Range <short or so"),
    ],
    ids=range(10),
)
def test_markup_becomes_its_words(markup, text):
    assert read_html(markup) == (text, False)


def test_a_secret_section_is_left_out_to_its_very_end():
    assert read_html('a<section class="secret"><section>b</section>c</section>d') == ("ad", True)


def test_nesting_that_would_make_the_parser_slow_is_refused():
    with pytest.raises(Unreadable, match="limit of 200 levels"):
        read_html("<b>" * 100_000 + "</i>" * 100_000)
