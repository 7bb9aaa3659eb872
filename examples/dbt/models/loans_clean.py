import dprevent


def model(dbt, session):
    done = dprevent.clean(dbt.ref("loans"), con=session, config="terms.toml")
    if done.exit_code:
        raise RuntimeError(done.refused or f"The audit afterwards ended as: {done.after.verdict}")
    return done.table
