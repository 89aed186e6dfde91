package spelling_test

import (
	"testing"

	"github.com/runtask/runtask/internal/spelling"
)

func TestLookAlike(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Insert", "lnsert"}: true, {"Clear", "C1ear"}: true, {"Return", "Retum"}: true, {"Sign in", "Signin."}: true, {"Log", "L0g"}: true,
		{"Save", "Save As"}: false, {"Save", "Sane"}: false, {"Row 10", "Row 1O"}: false, {"1.50", "150"}: false, {"12 3", "123"}: false,
		{"ln", "In"}: false, {"Ali", "All"}: false, {"Mail", "Mall"}: false, {".25", "25."}: false,
	} {
		if got := spelling.LookAlike(pair[0], pair[1]); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}

func TestMayBeMisread(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Still Loadinq data", "Loading"}: true, {"Err or", "Error"}: true, {"total 1O5", "105"}: true, {"文件保存失敗请重试", "保存失败"}: true,
		{"Ready", "Loading"}: false, {"438", "437"}: false, {"文件保存成功", "保存失败"}: false, {"Ready", ""}: false,
	} {
		if got := spelling.MayBeMisread(pair[0], pair[1]); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}
