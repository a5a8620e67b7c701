from django.urls import path

from webapp.api import errors, schema
from webapp.api.resources import (
    entities,
    exports,
    jobs,
    lookup,
    mappings,
    matcher,
    matching,
    projects,
    quality,
    review,
    tables,
    uploads,
)

IN_A_PROJECT = [
    ("", projects.OneProject, "project"),
    ("uploads/", uploads.Uploads, "uploads"),
    ("uploads/<int:upload_id>/", uploads.OneUpload, "upload"),
    ("uploads/<int:upload_id>/import/", uploads.Import, "import"),
    ("uploads/<int:upload_id>/changes/", uploads.Changes, "changes"),
    ("jobs/", jobs.Jobs, "jobs"),
    ("jobs/<int:job_id>/", jobs.OneJob, "job"),
    ("jobs/<int:job_id>/cancel/", jobs.Cancel, "cancel"),
    ("jobs/<int:job_id>/retry/", jobs.Retry, "retry"),
    ("tables/", tables.Tables, "tables"),
    ("tables/<int:source_id>/", tables.OneTable, "table"),
    ("tables/<int:source_id>/records/", tables.Records, "records"),
    ("records/<int:record_id>/", tables.OneRecord, "record"),
    ("tables/<int:source_id>/mapping/", mappings.OneMapping, "mapping"),
    ("tables/<int:source_id>/mapping/predict/", mappings.Predict, "predict"),
    ("tables/<int:source_id>/mapping/targets/", mappings.Targets, "targets"),
    ("runs/", matching.Runs, "runs"),
    ("matching/", matching.Status, "matching"),
    ("pairs/", matching.Pairs, "pairs"),
    ("questions/", review.Questions, "questions"),
    ("questions/answer/", review.Answer, "answer"),
    ("decisions/", review.Decisions, "decisions"),
    ("decisions/batches/<uuid:batch>/", review.Batch, "batch"),
    ("decisions/import/", review.DecisionsFile, "import_decisions"),
    ("comments/", review.Comments, "comments"),
    ("entities/", entities.Entities, "entities"),
    ("entities/merge/", entities.Merge, "merge"),
    ("entities/<int:number>/", entities.OneEntity, "entity"),
    ("entities/<int:number>/split/", entities.Split, "split"),
    ("entities/<int:number>/confirm/", entities.Confirm, "confirm"),
    ("entities/<int:number>/golden/", entities.GoldenValue, "golden_value"),
    ("golden-rules/", entities.Rules, "rules"),
    ("quality/checks/", quality.Checks, "checks"),
    ("quality/advice/", quality.Advice, "advice"),
    ("quality/threshold/", quality.ThresholdEffect, "threshold"),
    ("matcher/", matcher.Matcher, "matcher"),
    ("matcher/train/", matcher.Train, "train"),
    ("tables/<int:source_id>/template/", matcher.Template, "template"),
    ("lookup/", lookup.Lookup, "lookup"),
    ("exports/", exports.Exports, "exports"),
    ("exports/<int:export_id>/", exports.OneExport, "export"),
    ("exports/<int:export_id>/file/", exports.File, "export_file"),
]

app_name = "api"
urlpatterns = [
    path("schema/", schema.schema, name="schema"),
    path("docs/", schema.docs, name="docs"),
    path("projects/", projects.Projects.as_view(), name="projects"),
    *(
        path(f"projects/<int:project_id>/{route}", view.as_view(), name=name)
        for route, view, name in IN_A_PROJECT
    ),
    path("<path:rest>", errors.unknown_address, name="unknown"),
]
