from tests.support import run


def test_killed_searches_resume_to_the_uninterrupted_answer():
    finished = run("python", "scripts/inject_faults.py", "--kills", 7, timeout=400)
    assert finished.returncode == 0, finished.stderr
    assert finished.stdout.startswith("7 kills")
    assert " 0 ended from a checkpoint" not in finished.stdout
