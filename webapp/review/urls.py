from django.urls import path

from webapp.review.views import actions, deck, lists, pair, team

app_name = "review"
urlpatterns = [
    path("", deck.deck, name="queue"),
    path("deal/", deck.deal, name="deal"),
    path("answer/", deck.answer, name="answer"),
    path("decide/", actions.decide, name="decide"),
    path("undo/", actions.undo, name="undo"),
    path("comment/", actions.comment, name="comment"),
    path("pairs/", lists.pairs, name="pairs"),
    path("pairs/<int:left>-<int:right>/", pair.pair, name="pair"),
    path("answers/", lists.answers, name="answers"),
    path("disagreements/", lists.conflicts, name="conflicts"),
    path("team/", team.team, name="team"),
]
