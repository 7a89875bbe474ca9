"""What a step's formulas come to."""


def worked(run, step):
    """By each formula's meaning, up to its first comma."""
    now = run.moment(step)
    formulas = run.spec.algorithm.phase(now.state.phase).formulas(now)
    return {formula.meaning.partition(",")[0]: formula.value.squeeze() for formula in formulas}
