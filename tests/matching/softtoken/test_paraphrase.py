from matching.softtoken.paraphrase import paraphrase
from matching.softtoken.templates import PLACEHOLDER


def test_a_template_comes_back_in_other_words_with_every_column():
    template = "The {title} is a product manufactured by {maker.name}."
    reworded = paraphrase(template)
    assert reworded != template
    assert sorted(PLACEHOLDER.findall(reworded)) == ["maker.name", "title"]
