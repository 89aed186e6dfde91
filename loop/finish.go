package loop

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/runtask/runtask/internal/report"
	"github.com/runtask/runtask/internal/som"
)

// noteFailure records how the screen stands at the run's first error, and returns that error's true cause.
func (r *run) noteFailure(ctx context.Context, err error) error {
	const lastLook = 3 * time.Second
	if cause := context.Cause(ctx); err != nil && cause != nil && !errors.Is(err, cause) {
		err = cause
	}
	if err == nil || r.hasFailed {
		return err
	}
	r.hasFailed = true
	var frame *som.Frame
	if !Unstarted(err).Reason.isStop() { // a person who says stop is not kept waiting
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastLook)
		defer cancel()
		frame, _ = r.workspace.Look(ctx) // a failure with no picture is still told
	}
	_ = r.trace.Fail(frame, err) // the last record meets the same error
	return err
}

func (r *run) finish(ctx context.Context, err error) (Result, error) {
	r.result.Time.Total = time.Since(r.began)
	if err != nil {
		r.result.fail(r.secrets.RedactError(err))
		r.doubtModel()
	} else {
		r.result.Status, r.result.Verified, r.result.Summary = Completed, r.proof(), cmp.Or(r.result.Summary, "every step is done")
	}
	r.remember(context.WithoutCancel(ctx))
	if traceErr := r.trace.End(r.result); traceErr != nil {
		r.tell(Event{Notice: traceErr.Error()}) // what happened on the desktop still stands
	}
	if _, reportErr := report.Write(r.trace.Dir); reportErr != nil {
		r.tell(Event{Notice: reportErr.Error()})
	}
	if err != nil {
		return r.result, r.result.Error
	}
	return r.result, nil
}

func (r *run) proof() Verified {
	switch {
	case len(r.result.Checks) == 0 || !allHold(r.result.Checks):
		return Unverified
	case r.needsProof && len(r.expect) == 0 && r.isProven:
		return ByReplay
	case r.needsProof && len(r.expect) == 0:
		return ByModel
	}
	return ByChecks
}

// doubtModel mends the hint, if the run ended while the model was at work on a sentence.
func (r *run) doubtModel() {
	if r.sentence != "" && r.result.Diagnosis != AppBroken && (!r.isHandedOver() || r.tally.plans > 0) {
		own := r.result
		own.Steps, own.ModelCalls = r.ownSteps(), r.result.ModelCalls-r.callsBefore
		r.result.Error.Hint = r.tally.hint(own)
	}
}

// A stepFailure keeps the code of what an exact step met, and gives the run the reason [StepFailed].
type stepFailure struct{ error }

func (f stepFailure) Unwrap() error { return f.error }
