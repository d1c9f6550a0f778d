// Package bolt keeps a graph in one bbolt file that many processes share, with no daemon.
//
// # Locks
//
// Each transaction takes a lock on a side file, opens the store, works, and closes it. Readers share the lock, and a
// writer holds it alone. All pass through a gate first, so that readers cannot starve a writer. The system releases
// the locks of a process that dies.
//
// # Format
//
// The file is made of 4 KiB pages, in the machine's byte order. Pages 0 and 1 are headers, which commits write in turn,
// after all their other pages. A header leads to the list of free pages and to the directory of tables, and a seal in
// its page holds the checksums of both. A process that is killed just after a commit leaves it unsealed until the next.
//
// table.go lists the tables with their keys, and layout.go gives their values. Small rows share a value, as bundle.go
// says. Each value but the format version ends in a CRC-32 of its table, key and content.
//
// A record begins with the bytes "\xffyore" and holds its own number, so a salvage finds it with no tree. Corrections
// and tombstones are kept twice.
//
// Format 1 had no bundles. Such a file was derived under older rules, so it is rebuilt from its log, its vectors and
// their tags before any other row is read.
//
// testdata has a store of each format version, which TestFixtures opens, checks, rebuilds, writes to and salvages.
// After raising the version, run that test with -update.
//
// # Damage
//
// A transaction verifies both headers, the directory, and each page and row before it uses them. So damage is reported
// and never served, though it goes unnoticed in a part that is not read. A damaged header refuses everything, since
// going by the other one could hide the last write. So does a file that is empty or cut short.
package bolt
