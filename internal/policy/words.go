package policy

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/spelling"
)

// A Deed is something that cannot be taken back.
type Deed string

// The deeds.
const (
	Delete    Deed = "delete"
	Uninstall Deed = "uninstall"
	Install   Deed = "install"
	Replace   Deed = "replace"
	Pay       Deed = "pay"
	Send      Deed = "send"
	Submit    Deed = "submit"
	Publish   Deed = "publish"
)

// HandsOver reports whether the deed is done with what has just been typed, so that Enter may do it too.
func (d Deed) HandsOver() bool { return d == Pay || d == Send || d == Submit || d == Publish }

// vocabulary lists each deed's phrases in English, German, French, Spanish,
// Italian, Portuguese, Dutch, Polish, Swedish, Russian and Chinese, in that
// order. One that ends in "!" is too common a word to count unless it is the whole label.
var vocabulary = []struct {
	deed    Deed
	phrases string
}{
	{Delete, `delete, erase, wipe, destroy, permanently, empty trash, empty the trash, empty bin, remove account, close account, 🗑,
		löschen, papierkorb leeren, supprimer, effacer, vider la corbeille, eliminar, borrar, suprimir, vaciar papelera, vaciar la papelera,
		elimina, eliminare, svuota cestino, excluir, apagar, verwijderen, verwijder, wissen!, usuń, usunąć, radera, ta bort, удалить,
		删除, 刪除, 清空回收站, 抹掉`},
	{Uninstall, `uninstall, deinstallieren, désinstaller, desinstalar, disinstalla, disinstallare, deïnstalleren, odinstaluj, avinstallera,
		деинсталлировать, 卸载, 卸載, 解除安裝`},
	{Install, `install, reinstall, installieren, installer, instalar, installa, installare, installeren, installeer, zainstaluj, instaluj,
		installera, установить, 安装, 安裝`},
	{Replace, `replace, overwrite, ersetzen, überschreiben, remplacer, écraser, reemplazar, sustituir, sobrescribir, sostituisci, sovrascrivi,
		substituir, sobrescrever, vervangen, vervang, overschrijven, zastąp, zamień, nadpisz, ersätt, skriv över, заменить, перезаписать,
		替换, 替換, 覆盖, 覆蓋, 取代`},
	{Pay, `pay, buy!, buy now, buy it now, purchase!, complete purchase, confirm purchase, place order, place your order, confirm order,
		order now, confirm payment, make payment, transfer!, confirm transfer, donate, bezahlen, zahlen!, jetzt zahlen, kaufen, bestellen,
		überweisen, payer, acheter, commander, pagar, comprar, realizar pedido, paga, pagare, acquista, betalen, betaal, kopen, zapłać,
		kup teraz, kupuję, betala, köp!, оплатить, купить, 支付, 付款, 购买, 購買, 下单, 下單, 转账, 轉帳`},
	{Send, `send, resend, senden, absenden, abschicken, verschicken, envoyer, enviar, invia, inviare, verzenden, verzend, versturen, verstuur,
		wyślij, skicka, отправить, 发送, 發送, 傳送, 送出`},
	{Submit, `submit, einreichen, übermitteln, soumettre, inoltra, submeter, indienen, prześlij, 提交`},
	{Publish, `publish, post!, veröffentlichen, posten!, publier, publicar, pubblica, publiceren, publiceer, opublikuj, publicera, опубликовать,
		发布, 發布, 發佈, 发表, 發表`},
}

// harmless is what holds one of those phrases and does no such thing: a
// refusal, a state such as 已发送 (sent), or the name of an editor's search.
var harmless = regexp.MustCompile(` (don t|do not|never|nicht|ne pas|non|nao|niet|nie|inte|не) \S+|(不|不要|取消|已|未)\p{Han}{2}` +
	`| (find|search) (and )?replace| suchen und ersetzen| rechercher et remplacer| buscar y reemplazar| trova e sostituisci|查找[和与]?替换`)

var agreement = regexp.MustCompile(`^ (ok|okay|yes|confirm|continue|proceed|ja|bestatigen|fortfahren|oui|confirmer|continuer|valider` +
	`|si|aceptar|confirmar|continuar|conferma|continua|sim|bevestigen|doorgaan|tak|potwierdz|да|ок|подтвердить) |^ (是|确定|確定|确认|確認|好|继续|繼續)`)

// A phrase is folded, with a space at each end unless its script has none.
type phrase struct {
	text      string
	deed      Deed
	onlyAlone bool
}

var phrases = sync.OnceValue(func() (all []phrase) {
	for _, entry := range vocabulary {
		for written := range strings.SplitSeq(entry.phrases, ",") {
			p := phrase{fold(written), entry.deed, strings.HasSuffix(written, "!")}
			if strings.ContainsFunc(written, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.So) }) {
				p.text = strings.TrimSpace(p.text)
			}
			all = append(all, p)
		}
	}
	return all
})

var mnemonic = regexp.MustCompile(`\([_&]?\w\)|&`) // as in 删除(D)

// fold leaves a label's words, between single spaces, without case, accents or punctuation.
func fold(label string) string {
	bare := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case unicode.In(r, unicode.Letter, unicode.Digit) || r == '🗑':
			return r
		}
		return ' '
	}, norm.NFKD.String(cases.Fold().String(spelling.Plain(mnemonic.ReplaceAllString(label, "")))))
	return " " + strings.Join(strings.Fields(bare), " ") + " "
}

// isShort reports whether a label could be a command, as a headline or a sentence could not.
func isShort(label string) bool {
	const mostWords, mostIdeographs = 3, 10
	ideographs := slices.DeleteFunc([]rune(label), func(r rune) bool { return !unicode.Is(unicode.Han, r) })
	return len(strings.Fields(label)) <= mostWords && len(ideographs) <= mostIdeographs
}

// leadOf returns all of a short label, and of a long one the start.
func leadOf(label string) string {
	if isShort(label) {
		return label
	}
	first := strings.Fields(label)[0]
	if isShort(first) {
		return first
	}
	return excerpt.Cut(first, 4)
}

func deedIn(text string) Deed {
	folded := harmless.ReplaceAllString(fold(text), " ")
	return deedOf(func(p phrase) bool { return folded == p.text || !p.onlyAlone && strings.Contains(folded, p.text) })
}

// deedAlone finds a deed that is all that a label says.
func deedAlone(label string) Deed {
	folded := strings.TrimSpace(fold(label))
	return deedOf(func(p phrase) bool { return folded == strings.TrimSpace(p.text) })
}

func deedOf(fits func(phrase) bool) Deed {
	if i := slices.IndexFunc(phrases(), fits); i >= 0 {
		return phrases()[i].deed
	}
	return ""
}

// Agrees reports whether a label is a Yes or an OK.
func Agrees(label string) bool { return agreement.MatchString(fold(label)) }
