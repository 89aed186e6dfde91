package ocr

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
)

func checkProgram() error {
	if _, err := exec.LookPath("tesseract"); err != nil {
		return fault.New(fault.Unsupported, "tesseract is not installed").WithHint("sudo apt install tesseract-ocr")
	}
	return nil
}

// A child is one tesseract process, which is told a file's name for each page.
type child struct {
	cmd   *exec.Cmd
	sheet *os.File
	name  string
	in    io.Writer
	out   *xml.Decoder
}

func startChild(language string) (*child, error) {
	cmd := exec.Command("tesseract", "stdin", "stdout", "-l", language, "--psm", "13",
		"-c", "stream_filelist=1", "-c", "tessedit_create_hocr=1", "-c", "tessedit_do_invert=0")
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	sheet, name, err := newSheet(cmd)
	if err != nil {
		return nil, err
	}
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		discardSheet(sheet)
		return nil, err
	}
	return &child{cmd, sheet, name, in, xml.NewDecoder(out)}, nil
}

func (c *child) read(ctx context.Context, page []byte) (Line, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = c.cmd.Process.Kill() })()
	if _, err := c.sheet.WriteAt(page, 0); err != nil {
		return Line{}, err
	}
	fmt.Fprintln(c.in, c.name)
	for {
		token, err := c.out.Token()
		if err != nil {
			return Line{}, fmt.Errorf("tesseract ended: %w", cmp.Or(ctx.Err(), err))
		}
		start, ok := token.(xml.StartElement)
		if !ok || start.Name.Local != "div" {
			continue
		}
		var found struct {
			Words []struct {
				Title string `xml:"title,attr"`
				Text  string `xml:",chardata"`
			} `xml:"div>p>span>span"`
		}
		err = c.out.DecodeElement(&found, &start)
		var line Line
		for _, word := range found.Words {
			var skip, percent int
			_, _ = fmt.Sscanf(word.Title, "bbox %d %d %d %d; x_wconf %d", &skip, &skip, &skip, &skip, &percent)
			line.Text = strings.TrimSpace(line.Text + " " + word.Text)
			line.Confidence += float64(percent) / 100 / float64(len(found.Words))
		}
		return line, err
	}
}

func (c *child) stop() {
	_ = c.cmd.Process.Kill()
	_ = c.cmd.Wait()
	discardSheet(c.sheet)
}
