"""The headings that mark each role."""

_SCENE = "scene trial clip video movie stimulus stim item question effect model"
ROLES = {
    role: tuple(names.split())
    for role, names in {
        "participant": "participant participant_id participant_private_id subject subject_id subj "
        "subid sub pid ppt prolific_pid prolific_id workerid worker_id uniqueid responseid "
        "response_id run_id person id",
        "scene": " ".join(
            f"{n} {n}_id {n}_name {n}_number {n}_num {n}_file" for n in _SCENE.split()
        ),
        "candidate": "candidate ball cause object variable",
        "target": "target",
        "question": "question question_type question_name measure dv dependent_variable prompt",
        "response": "response answer choice word utterance selection button_pressed resp verb",
        "choices": "choices buttons options button_order",
        "count": "count n freq frequency",
        "rating": "rating rating_b mean_b mean mean_rating slider responsibility judgment score",
        "sd": "sd std",
        "word": "word utterance",
        "scene_a": "scene_a trial_a video_a clip_a",
        "scene_b": "scene_b trial_b video_b clip_b",
        "pair": "pair",
    }.items()
}
KNOWN_COLUMNS = frozenset(
    [*(name for names in ROLES.values() for name in names), "trial_type", "startdate", "finished"]
)
