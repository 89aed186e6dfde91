package recipe

import "errors"

var errOtherContent = errors.New("the window shows other content than the step was chosen for")
