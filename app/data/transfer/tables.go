package transfer

import (
	"encoding/csv"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/relay/core/store"
)

// messageLines returns a page of messages as JSON Lines.
func (x Export) messageLines(tx store.Tx, relayKey string) (Page, error) {
	var text strings.Builder
	lines := json.NewEncoder(&text)
	lines.SetEscapeHTML(false)
	return x.newReader(tx, relayKey).eachMessage(&text, func(m Message) error { return lines.Encode(m) })
}

// csvHeader starts with the byte order mark, without which Excel does not read UTF-8.
const csvHeader = "\uFEFFtime,channel,author,content,reactions,files,edits,original," +
	"dm,id,thread,reply_to,pubkey,channel_id,seq\n"

func (m Message) cells() []string {
	return []string{
		m.Time, m.Channel, m.Author, m.Content, m.reactionText(), m.fileText(), strconv.Itoa(len(m.Edits)), m.Original,
		strconv.FormatBool(m.DM), m.ID, m.Thread, m.ReplyTo, m.Pubkey, m.ChannelID, strconv.FormatInt(m.Seq, 10),
	}
}

// messageRows returns a page of messages as CSV.
func (x Export) messageRows(tx store.Tx, relayKey string) (Page, error) {
	var text strings.Builder
	if x.After == nil {
		text.WriteString(csvHeader)
	}

	rows := csv.NewWriter(&text)
	return x.newReader(tx, relayKey).eachMessage(&text, func(m Message) error {
		cells := m.cells()
		for i, cell := range cells {
			cells[i] = asText(cell)
		}
		return rows.WriteAll([][]string{cells})
	})
}

var (
	formula = regexp.MustCompile(`^[\s\pZ\p{Cf}]*[=+\-@＝＋－＠]`)
	// Where lists are separated by semicolons, Excel starts a cell at each one and at each line break,
	// quoted or not. A list's dash or a mention is left alone there, unless a call or a link follows it.
	innerFormula = regexp.MustCompile(`([;\n])("*(?:=|[+\-@][^;\n]*(?:\w\(|\|.*!)))`)
)

// asText puts an apostrophe before whatever a spreadsheet would run as a formula.
func asText(cell string) string {
	cell = printable(strings.ReplaceAll(cell, "\r\n", "\n"))
	cell = innerFormula.ReplaceAllString(cell, "$1'$2")
	if formula.MatchString(cell) {
		return "'" + cell
	}
	return cell
}
