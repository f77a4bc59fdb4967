import pytest

from threshold_logic.simulation import NetworkSimulator, simulator


@pytest.fixture(params=["integers", "arrays", "kernel"], scope="module")
def executor(request):
    """Send every job to one executor, whatever its size."""
    with pytest.MonkeyPatch.context() as patch:
        on_kernel = request.param == "kernel"
        patch.setattr(
            NetworkSimulator, "wants_kernel", lambda _, words, **_job: on_kernel and words > 0
        )
        if request.param == "arrays":
            patch.setattr(simulator, "_LEAST_ARRAY_WORDS", 1)
            patch.setattr(simulator, "_MOST_ARRAY_WORDS", 7)
        yield request.param
