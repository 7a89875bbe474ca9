import os

os.environ["QT_QPA_PLATFORM"] = os.environ.get("MLVIZ_TEST_PLATFORM", "offscreen")
if "WINDIR" in os.environ:  # there, Qt's offscreen platform finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.join(os.environ["WINDIR"], "Fonts"))

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _one_blas_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_folders(tmp_path_factory):
    """For every test, and for the processes that it starts."""
    with pytest.MonkeyPatch.context() as patch:
        for kind in ("CACHE", "CONFIG", "DATA"):
            patch.setenv(f"XDG_{kind}_HOME", str(tmp_path_factory.mktemp(kind.lower())))
        yield


@pytest.fixture
def app(qtbot, tmp_path, monkeypatch):
    """The real window on its opening example, with a mouse and a keyboard."""
    from driver import Driver

    from mlviz.algorithms.registry import USUAL_CLASSIFIER, find
    from mlviz.views.application import running

    for kind in ("CACHE", "CONFIG", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path))
    with running(find(USUAL_CLASSIFIER)) as window:
        driver = Driver(qtbot, window)
        yield driver
    assert not driver.errors
