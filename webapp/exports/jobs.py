from core.errors import InputError
from core.tables import ReadOptions, write_table
from webapp import storage
from webapp.exports.contents import contents
from webapp.exports.decisions import answers_in
from webapp.jobs.registry import handler
from webapp.jobs.task import Task
from webapp.review.models import Origin
from webapp.review.services import decide
from webapp.snapshot import snapshot
from webapp.tables.receiving import read_stored


# After the refits, so that the file has every answer given before it was asked for.
@handler("exports.write", title="Exporting", lock="export", after="refit")
def write(task: Task, export_id: int) -> None:
    export = task.project.exports.filter(pk=export_id).first()
    if export is None:
        raise InputError("The export has been deleted. Start a new one.")
    task.progress(0.1, "Gathering the rows")
    with snapshot():  # answers and refits go on meanwhile
        frame = contents(export)
    task.progress(0.6, f"Writing {frame.height:,} rows")
    export.file = storage.new_name(export.project_id, "exports")
    with storage.writing(export.file) as path:
        write_table(frame, path, export.format)
        export.rows, export.size = frame.height, path.stat().st_size
    task.result = {"export": export.pk, "rows": export.rows}
    try:
        with task.finishing():
            export.save(update_fields=["file", "rows", "size"])
    except BaseException:  # an erasure cancels the job, and must not leave its file behind
        storage.delete(export.file)
        raise


@handler("exports.import_decisions", title="Importing decisions")
def import_decisions(task: Task, file: str, name: str) -> None:
    try:
        table = read_stored(file, name, ReadOptions())
        answers, skipped = answers_in(task.project, table.frame)
    except InputError:
        storage.delete(file)
        raise
    task.progress(0.5, f"Saving {len(answers):,} decisions")
    with task.finishing():
        batch = decide(task.actor, task.project, answers, origin=Origin.IMPORT)
        task.result = {
            "decisions": len(answers),
            "batch": str(batch),
            "skipped": len(skipped),
            "first_skipped_rows": skipped[:10],
        }
    storage.delete(file)
