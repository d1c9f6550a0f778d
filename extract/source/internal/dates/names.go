package dates

import (
	"strings"
	"sync"
)

// months has the names of the months in English, German, French, Spanish, Portuguese, Italian, Dutch, Swedish, Polish
// and Russian, as they stand in a date.
var months = sync.OnceValue(func() map[string]int {
	numbers := map[string]int{}
	for i, names := range []string{
		"january jan januar jänner janvier janv enero janeiro gennaio januari stycznia января",
		"february feb februar février févr febrero fevereiro febbraio februari lutego февраля",
		"march mar märz mär mrz mars marzo março maart marca марта",
		"april apr avril avr abril aprile kwietnia апреля",
		"may mai mayo maio maggio mei maj maja мая",
		"june jun juni juin junio junho giugno czerwca июня",
		"july jul juli juillet juil julio julho luglio lipca июля",
		"august aug août agosto augustus augusti sierpnia августа",
		"september sep sept septembre septiembre setembro settembre września сентября",
		"october oct oktober okt octobre octubre outubro ottobre października октября",
		"november nov novembre noviembre novembro listopada ноября",
		"december dec dezember dez décembre déc diciembre dezembro dicembre grudnia декабря",
	} {
		for name := range strings.FieldsSeq(names) {
			numbers[name] = i + 1
		}
	}
	return numbers
})

// weekdays has the names of the days, and the small words that go with them in a date.
var weekdays = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for name := range strings.FieldsSeq(`monday tuesday wednesday thursday friday saturday sunday the
		mon tue tues wed thu thur thurs fri sat sun
		montag dienstag mittwoch donnerstag freitag samstag sonntag den
		lundi mardi mercredi jeudi vendredi samedi dimanche le
		lunes martes miércoles jueves viernes sábado domingo
		月 火 水 木 金 土 日 月曜日 火曜日 水曜日 木曜日 金曜日 土曜日 日曜日
		星期一 星期二 星期三 星期四 星期五 星期六 星期日 周一 周二 周三 周四 周五 周六 周日`) {
		known[name] = true
	}
	return known
})
