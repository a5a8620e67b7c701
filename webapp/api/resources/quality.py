from rest_framework import serializers

from webapp.api.endpoint import Endpoint, Reply, operation
from webapp.api.resources.jobs import JobSerializer, accepted
from webapp.api.resources.matching import required_fit
from webapp.quality import checks, rounds, services, tradeoff
from webapp.review.labels import labels
from webapp.review.models import Need
from webapp.runs import results


class IntervalSerializer(serializers.Serializer):
    low = serializers.FloatField()
    value = serializers.FloatField()
    high = serializers.FloatField()


class EstimateSerializer(serializers.Serializer):
    precision = IntervalSerializer()
    recall = IntervalSerializer(help_text="It cannot see matches that were never candidates.")
    wrong = IntervalSerializer(help_text="A number of pairs.")
    missed = IntervalSerializer(help_text="A number of pairs.")


class CheckSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="check.pk")
    size = serializers.IntegerField()
    waiting = serializers.IntegerField(help_text="Pairs without an answer.")
    estimate = EstimateSerializer(allow_null=True, help_text="Null until enough are answered.")


class NewCheckSerializer(serializers.Serializer):
    size = serializers.ChoiceField(sorted(services.SIZES), default=services.SIZES[0])


class AdviceSerializer(serializers.Serializer):
    go_on = serializers.BooleanField()
    reason = serializers.CharField()


class ThresholdQuery(serializers.Serializer):
    threshold = serializers.FloatField(min_value=0.05, max_value=0.99)


class EffectSerializer(serializers.Serializer):
    gained = serializers.IntegerField()
    lost = serializers.IntegerField()
    precision = serializers.FloatField()
    recall = serializers.FloatField()


class Checks(Endpoint):
    @operation("list_quality_checks", gives=CheckSerializer, paged=True)
    def get(self) -> list[checks.Reading]:
        decisions = labels(self.project)
        return [
            checks.read(check, decisions) for check in self.page(self.project.quality_checks.all())
        ]

    @operation("start_quality_check", takes=NewCheckSerializer, gives=JobSerializer, status=202)
    def post(self, size: int) -> Reply:
        """Draw a random sample. Take and answer its pairs as questions, with its id as `check`."""
        return accepted(services.start_check(self.actor, self.project, size))


class Advice(Endpoint):
    @operation("get_advice", gives=AdviceSerializer)
    def get(self) -> rounds.Advice:
        """Whether more answers are worth the time."""
        fit = required_fit(self.project)
        questions = self.project.questions.filter(check_id=None, need__lt=Need.NOTHING)
        return rounds.advise(rounds.recent_rounds(fit), fit.matches, questions.exists())


class ThresholdEffect(Endpoint):
    @operation("preview_threshold", query=ThresholdQuery, gives=EffectSerializer)
    def get(self, threshold: float) -> tradeoff.Effect:
        """What another threshold would do, by the model's own probabilities."""
        fit = required_fit(self.project)
        pairs = results.likely_pairs(fit).collect()
        return tradeoff.effect(pairs, labels(self.project), fit.threshold, threshold)
