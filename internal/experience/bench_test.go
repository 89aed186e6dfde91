package experience

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// madeUpRun draws on few verbs, things and apps, so that most words are shared by thousands of runs.
func madeUpRun(random *rand.Rand) Run {
	pick := func(words string) string {
		list := strings.Fields(words)
		return list[random.IntN(len(list))]
	}
	app := pick("Mousepad Calc Firefox Thunar Writer")
	task := fmt.Sprintf("%s the %s %s %s-%d in %s and %s it", pick("Open Save Rename Print Export Find"), pick("old new first last shared empty"),
		pick("file sheet page folder table"), pick("budget notes invoice report plan draft"), random.IntN(2000), app, pick("close check send copy"))
	if random.IntN(3) == 0 {
		task = fmt.Sprintf("在%s中%s%s%s%s%d然后%s", app, pick("打开 保存 重命名 打印 导出 查找"), pick("旧的 新的 第一个 最后的 共享的"),
			pick("预算 笔记 发票 报告 计划"), pick("文件 表格 页面 文件夹"), random.IntN(2000), pick("关闭 检查 发送 复制"))
	}
	return Run{Task: task, App: app, Completed: random.IntN(4) > 0, Name: "20260101-120000-123456789",
		Outline: fmt.Sprintf(`click "File", click %q, type "%d", press enter`, pick("Open Save Print Export"), random.IntN(100))}
}

func BenchmarkRecall(b *testing.B) {
	const stored, samples = 100_000, 200
	const preamble = "Without closing any other window or changing any setting, and taking care to keep what is already there, do this now: "
	random := rand.New(rand.NewPCG(1, 2))
	var s *Store
	measure := func(name string, do func(Run)) {
		b.Run(name, func(b *testing.B) {
			var times []float64
			for range samples * b.N {
				_, err := s.db.Exec("PRAGMA shrink_memory") // a run recalls once, with nothing in SQLite's cache
				must(b, err)
				r, began := madeUpRun(random), time.Now()
				do(r)
				times = append(times, time.Since(began).Seconds()*1000)
			}
			slices.Sort(times)
			info, err := os.Stat(s.path)
			must(b, err)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(info.Size())/1e6, "file-MB")
			b.ReportMetric(times[len(times)/2], "median-ms")
			b.ReportMetric(times[len(times)*95/100], "p95-ms")
		})
	}
	var runs []Run
	fill := func(prefix string) {
		s, runs = open(b, b.TempDir()), make([]Run, stored)
		for i := range runs {
			runs[i] = madeUpRun(random)
			runs[i].Task = prefix + runs[i].Task
		}
		must(b, s.record(b.Context(), runs, maxRuns))
		must(b, s.scrub(b.Context()))
	}
	findOld := func(Run) {
		old := runs[random.IntN(stored/100)]
		if got, err := s.Recall(b.Context(), old.Task, old.App); len(got) == 0 || got[0].Task != old.Task {
			b.Errorf("%q recalls %v, %v", old.Task, got, err)
		}
	}

	fill("")
	measure("new task", func(r Run) { recalled(b, s, r.Task, r.App) })
	measure("old task", findOld)
	measure("32 KB task", func(r Run) {
		for len(r.Task) < 1500 {
			r.Task += madeUpRun(random).Task
		}
		recalled(b, s, strings.Repeat(r.Task, 21), r.App)
	})
	measure("record", func(r Run) { must(b, s.Record(b.Context(), r)) })
	fill(preamble)
	measure("all share 20 words", findOld)
}
