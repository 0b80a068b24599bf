import pytest

from flakymine.core.config import Config
from flakymine.extract.reruns import find_rerun, may_rerun

CONFIG = Config()


def rerun_in(text, thread_kind="pull"):
    found = find_rerun(text, author="odile", is_bot=False, config=CONFIG, thread_kind=thread_kind)
    assert found is None or may_rerun(text.lower(), CONFIG), (
        "the gate must let every re-run through"
    )
    return found


STATEMENTS = """\
Gave the two stuck jobs another go.
Pull request validation restarted.
Job restarted by hand.
Force-pushed just to make Actions go again.
Freed some disk and set the job going again.
Wiped the runner and started the lint job over.
Toggled the needs-ci label to get a fresh build.
All green, so running it a third time.
Fired off one more build.
Re-enqueued.
Sent it back to the merge queue.
Rerun in progress.
Second run is under way.
The failed jobs are rerunning.
Replayed the pipeline.
Prodded Travis.
Triggered a rebuild.
I've asked CI for another run.
Restarted the arm job.
I’ve re-triggered CI.
Retriggering.
Just did a commit to rerun Yetus.
I clicked "re-run all jobs".
Bumping with an empty commit.
Amended the commit so the pipeline runs again.
I told bors to retry.
I rebuilt the failed job.
Ran the pipeline a second time and it passed.
Re-ran it three times, same timeout on the arm builder each time.
Gave it a kick.
Kicked the build.
Task restarted.
The workflows have been re-triggered, waiting.
The checks did not start and I restarted them.
No idea why the mac job hung, so I reran it.
Passed after restarting the job.
Re-running the pipeline fixed it.
Let me rerun the failed checks.
I'll restart CI now.
Agent ran out of disk. Launched a fresh build.
A network blip, running it again.
That one is a known flake. Trying again.
Hit the retry button on the failed job.
Triggered a re-run.
I hit re-run on the windows job.
Clicked rerun, fingers crossed.
Rebased to retrigger the checks.
Force-pushed so that CI runs again.
Pushed an empty commit.
Empty commit to wake up the checks, which never started.
Closing and reopening.
Closed and reopened to kick Travis.
Reopening to get a new CI run.
Merged main to re-run the tests.
Uploading the same patch again for Jenkins to run.
Resubmitting for QA.
Retriggering Jenkins, as the failure does not happen locally.
I reran the Win64 build and it went through, so this is ready for a second look by anyone around.
The failure is unrelated, triggered CI.
Sent it back to the merge queue after I restarted the CI.
Re-ran `linux / py311`, it is green now.
Third time lucky: rerunning the e2e suite, which flaked twice.
I've put it through CI again.
Gave Jenkins a shove.
Reattaching the same patch.
Rerun triggered.
Unrelated error https://ci.example.org/job/7. Restarted job.
travis restarted
The last build aborted, so I kicked off a new one.
Pushed a whitespace change to wake Travis up.
"""
REQUESTS = """\
Could anyone give the arm job a nudge?
Can someone press the re-run button?
A retest would be appreciated.
Close/open for CI
The arm job timed out on Jenkins. I'll kick it.
May I ask you to restart Cirrus?
Could a maintainer restart the docs job?
Can someone with access please re-run the failed checks?
Please retrigger CI when you get a chance.
When you get a chance, rerun the workflow.
It would be great if someone could kick Jenkins.
Would you mind restarting AppVeyor?
Needs a retry.
The windows leg timed out. Mind giving it another spin?
I lack the rights to re-run the job, can someone do it?
Is anyone able to restart the s390x build?
Would appreciate a re-run of the mac job.
CI needs a kick.
The lint job needs to be restarted.
Can the failed jobs be re-run?
Could I get another CI run?
Can I get a rerun? The runner died.
Looks spurious. Retry?
Let's give CI another go.
Could you close and reopen this to start the checks again?
Try pushing an empty commit.
@odile can you trigger the build again?
Could somebody rerun the tests?
I don't have the rights, could you press retry on that job?
Can you give the build a nudge?
rerun ci
One more CI run please.
Let's try that again.
Can someone tell bors to retry?
Any chance of a rerun?
The linux job should be restarted.
Can we get a re-run on this one?
"""
NEITHER = """\
Gave the manual another pass.
Second attempt at the parser is under way.
Is a rerun in progress?
Re-added the test to get coverage.
Toggled the flag to get a fresh build.
Replayed the journal.
Bumping the CI image.
Spun up a new VM.
Put it back in the queue when the worker dies.
Do not restart the job, I need its log.
No need to rerun CI.
I can't restart the build.
I haven't re-run the checks.
I'll rerun CI tomorrow.
Will restart the job once the mirror is back.
Let me rerun CI after lunch.
How do I retrigger the checks?
Is there a way to restart one job?
Should I push an empty commit to start CI?
If it fails, just rerun the job.
We restart the CI jobs every day because of this.
People keep re-running CI without filing issues.
Re-running the job won't help.
Thanks for restarting the build!
Someone restarted the job.
The job was restarted by the scheduler.
I reran the test locally and it passes.
Re-ran the suite 500 times without a failure.
Re-ran the benchmarks, no change.
I reran rustfmt.
Restarted the node and it synced.
I restarted the Jenkins server.
Add a retry to the download step.
The scheduler should restart failed tasks.
On a timeout we retry the request.
Retried with a smaller buffer and it failed too.
Please restart with -reindex.
Could you try again with the latest release?
Triggered CI.
When a job is stuck, I rebase to trigger a new run.
Restarting the job from a savepoint loses the state.
The job restarted twice and then failed.
Closing and reopening the file frees the handle.
Maybe retry here instead of failing?
Pushed a commit to fix CI.
CI failed, re-pushed with a longer timeout.
I have started a new job, so take this over.
Rebased to get the tests passing.
Closing for now, feel free to reopen.
Kicking this out of the release.
Renamed it to `restart the job`.
The log says "Restarting the build".
- Rerun failed jobs in the nightly workflow
Adds an option to rerun failing tests.
This kicks in when the build is slow.
Checked CI again.
Running in CI again since Tuesday.
CI failed again.
Let's try again with a smaller API.
Kicking this to the next milestone.
Clicking the button again closes the dialog.
Attaching a new patch.
It mostly passes after restarting the tests.
It usually goes green after re-running the job.
Re-running the failed job tends to help.
Restarting the job every day is no fix.
Re-running CI takes an hour.
You need to rebase to get CI fixed.
Please rebase and try again.
Please re-run `make generate` and commit the result.
Pushed a trivial change to address the nit.
"""


@pytest.mark.parametrize("text", STATEMENTS.splitlines())
def test_a_stated_rerun_has_started(text):
    found = rerun_in(text)
    assert (found.rule, found.started) == ("rerun.statement", True)
    assert found.evidence in text


@pytest.mark.parametrize("text", REQUESTS.splitlines())
def test_a_request_has_not_started(text):
    found = rerun_in(text)
    assert (found.rule, found.started) == ("rerun.request", False)


@pytest.mark.parametrize("text", NEITHER.splitlines())
def test_denials_promises_questions_local_runs_and_product_talk_are_not_reruns(text):
    assert rerun_in(text) is None


@pytest.mark.parametrize("text", ["I restarted it.", "Restart the job.", "Closed and reopened."])
def test_a_vague_target_is_ci_on_a_pull_request_but_not_on_an_issue(text):
    assert rerun_in(text, "pull") is not None
    assert rerun_in(text, "issue") is None


@pytest.mark.parametrize(
    ("text", "is_rerun"),
    [
        ("Re submitted the same patch to trigger Hudson.", True),
        ("Uploading the same patch to kick it again.", True),
        ("The failures are not related to my change. Resubmitting.", True),
        ("Kicking off another build.", True),
        ("Submitted a patch to trigger Jenkins.", False),
        ("Attaching the same patch with a licence header.", False),
        ("Re-uploading, I forgot a file.", False),
    ],
)
def test_where_patches_are_attached_sending_one_again_reruns_its_checks(text, is_rerun):
    assert (rerun_in(text, "issue") is not None) == is_rerun


def test_a_link_to_ci_makes_a_vague_target_ci_on_an_issue():
    assert rerun_in("I restarted it: https://ci.example.org/job/7/", "issue") is not None


def test_ci_named_far_away_does_not():
    text = f"Our CI is fine. {'The wallet shows the wrong balance. ' * 10}I restarted it."
    assert rerun_in(text, "issue") is None


def test_the_surest_sentence_is_the_evidence():
    assert (
        rerun_in("Retrying. That is, I restarted Jenkins.").evidence
        == "That is, I restarted Jenkins."
    )


@pytest.mark.parametrize("filler", ["retry ", "just ", '"', "[~", ".", "- ", "http://"])
def test_a_remark_is_found_after_a_huge_text(filler):
    assert rerun_in(f"{filler * 100_000}\n\nI restarted CI.").evidence == "I restarted CI."
