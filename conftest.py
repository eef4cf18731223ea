import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the cores are shared by several tests


def pytest_xdist_auto_num_workers(config):
    """One more than the cores, as browser tests often wait. Chosen tests run in this process."""
    return 0 if config.getoption("file_or_dir") else min(6, (os.cpu_count() or 1) + 1)


def pytest_collectstart(collector):
    """nbval compares text. The lessons are stored without the HTML that stands in for a widget."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
