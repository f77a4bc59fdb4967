import pytest

from threshold_logic.simulation import NetworkSimulator


@pytest.fixture(params=["integers", "kernel"], scope="module")
def executor(request):
    """Send every job to one executor, whatever its size."""
    with pytest.MonkeyPatch.context() as patch:
        on_kernel = request.param == "kernel"
        patch.setattr(
            NetworkSimulator, "wants_kernel", lambda _, words, **_job: on_kernel and words > 0
        )
        yield request.param
