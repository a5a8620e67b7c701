from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from webapp.projects.models import Project
from webapp.snapshot import snapshot


def test_a_snapshot_neither_sees_nor_stops_a_writer(stack):
    project = stack.new_project("Before")

    def rename():
        Project.objects.filter(pk=project.pk).update(name="After")
        connection.close()

    def name():
        return Project.objects.get(pk=project.pk).name

    with snapshot(), ThreadPoolExecutor() as elsewhere:
        assert name() == "Before"
        elsewhere.submit(rename).result()
        assert name() == "Before"
    assert name() == "After"
