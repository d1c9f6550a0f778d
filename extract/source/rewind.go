package source

// heldExchanges is how far back a user is taken to rewind, at most. So many exchanges wait before they are handed on.
const heldExchanges = 256

const rewoundTitle = "Rewound by the user"

// A history knows which exchanges of a conversation the user has taken back. It counts them from 1.
type history struct {
	exchanges []link         // after a blank for what comes before the first
	owners    map[string]int // the exchange of each record, by its id
	forked    bool           // two windows write to the file in turn, so going back takes nothing back
	partial   bool           // it was read from a cursor on
	outrun    bool           // a rewind may have reached before that cursor
}

// A link is the place of one exchange in its conversation.
type link struct {
	follows int
	rewound bool
}

// nowhere is the exchange of a record that hosts attach prompts to at will.
const nowhere = -1

func (h *history) latest() int { return max(len(h.exchanges)-1, 0) }

// begin counts a new exchange, which follows the last that stands.
func (h *history) begin() {
	if h.exchanges == nil {
		h.exchanges = make([]link, 1)
	}
	h.exchanges = append(h.exchanges, link{follows: h.standing(h.latest())})
}

// standing returns the last exchange up to n that is not rewound, or 0.
func (h *history) standing(n int) int {
	for n > 0 && h.exchanges[n].rewound {
		n--
	}
	return n
}

// own notes the exchange that a record belongs to.
func (h *history) own(record string, exchange int) {
	if h.owners == nil {
		h.owners = map[string]int{}
	}
	if record != "" {
		h.owners[record] = exchange
	}
}

// ownLike gives a record to the exchange of another, if that is known.
func (h *history) ownLike(record, other string) {
	if n, known := h.owners[other]; known {
		h.own(record, n)
	}
}

// goOnFrom takes back the exchanges after that of a record, to which the next prompt is attached.
func (h *history) goOnFrom(record string) {
	switch n, known := h.owners[record]; {
	case record == "" || h.latest() == 0 || n == nowhere:
	case !known:
		h.outrun = h.partial
	case h.exchanges[n].rewound:
		for h.forked = true; n > 0; n = h.exchanges[n].follows {
			h.exchanges[n].rewound = false
		}
	case !h.forked:
		h.rewind(n + 1)
	}
}

// rewindTo takes back the exchange of a record, and those after it.
func (h *history) rewindTo(record string) {
	if n, known := h.owners[record]; known {
		h.rewind(max(n, 1))
	} else {
		h.outrun = h.partial
	}
}

// rewindLast takes back so many of the exchanges that stand.
func (h *history) rewindLast(count int) {
	for ; count > 0 && h.standing(h.latest()) > 0; count-- {
		h.rewind(h.standing(h.latest()))
	}
	if count > 0 {
		h.outrun = h.partial
	}
}

func (h *history) rewind(first int) {
	for n := max(first, h.latest()-heldExchanges+1); n <= h.latest(); n++ {
		h.exchanges[n].rewound = true
	}
}
