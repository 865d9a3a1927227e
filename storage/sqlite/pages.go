package sqlite

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
)

// This file zeroes the parts of pages that hold nothing, by https://sqlite.org/fileformat.html.
// secure_delete zeroes a row where it is when it is deleted, but not the copies that were left as
// it moved between pages, nor what was deleted without that pragma.

// The first byte of a b-tree's page. That of an overflow page is the top of a page's number,
// which is lower in a database of fewer than mostPages.
const (
	indexInterior, tableInterior = 0x02, 0x05
	indexLeaf, tableLeaf         = 0x0a, 0x0d

	mostPages = 1 << 25
)

// pages are a database's, within a transaction.
type pages struct{ tx *sql.Tx }

// zeroUnused zeroes what is unused in the pages from first up to end, and reports whether more follow.
func zeroUnused(ctx context.Context, conn *sql.Conn, first, end uint32) (more bool, _ error) {
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return false, err
	}
	defer func() { _ = tx.Rollback() }() // after the commit it does nothing

	var count uint32
	if err := tx.QueryRowContext(ctx, `PRAGMA page_count`).Scan(&count); err != nil {
		return false, err
	}
	if count >= mostPages {
		return false, errors.New("the database is too large to be overwritten in place")
	}

	p := pages{tx}
	free, err := p.freeList(ctx, count)
	if err != nil {
		return false, err
	}

	for number := first; number < min(end, count+1); number++ {
		if err := p.zero(ctx, number, free); err != nil {
			return false, err
		}
	}

	return end <= count, tx.Commit()
}

func (p pages) read(ctx context.Context, number uint32) (page []byte, err error) {
	err = p.tx.QueryRowContext(ctx, `SELECT data FROM sqlite_dbpage WHERE pgno = ?`, number).Scan(&page)
	return page, err
}

func (p pages) zero(ctx context.Context, number uint32, free map[uint32]int) error {
	page, err := p.read(ctx, number)
	if err != nil {
		return err
	}

	clean := bytes.Clone(page)
	if used, isFree := free[number]; isFree {
		clear(clean[used:])
	} else {
		zeroAroundCells(clean)
	}
	if bytes.Equal(clean, page) {
		return nil
	}

	_, err = p.tx.ExecContext(ctx, `UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?`, clean, number)
	return err
}

// freeList returns the free pages, each with how many of its first bytes the list itself uses.
func (p pages) freeList(ctx context.Context, count uint32) (map[uint32]int, error) {
	header, err := p.read(ctx, 1)
	if err != nil {
		return nil, err
	}

	damaged := &DamagedError{Detail: "its list of free pages is broken"}
	free := map[uint32]int{}
	for number := binary.BigEndian.Uint32(header[32:]); number != 0; {
		if _, seen := free[number]; seen || number > count {
			return nil, damaged
		}

		trunk, err := p.read(ctx, number)
		if err != nil {
			return nil, err
		}

		leaves := binary.BigEndian.Uint32(trunk[4:])
		if leaves > uint32(len(trunk)/4-2) { //nolint:gosec // a page has at most 65,536 bytes
			return nil, damaged
		}

		free[number] = 8 + 4*int(leaves)
		for at := 8; at < free[number]; at += 4 {
			free[binary.BigEndian.Uint32(trunk[at:])] = 0
		}
		number = binary.BigEndian.Uint32(trunk)
	}

	if len(free) != int(binary.BigEndian.Uint32(header[36:])) {
		return nil, damaged
	}
	return free, nil
}

// zeroAroundCells zeroes the space before a b-tree page's cells, and the free blocks between them.
// It leaves any other page as it is, and stops at an offset that makes no sense.
func zeroAroundCells(page []byte) {
	var header int
	switch page[0] {
	case indexLeaf, tableLeaf:
		header = 8
	case indexInterior, tableInterior:
		header = 12
	default:
		return
	}

	number := func(at int) int { return int(binary.BigEndian.Uint16(page[at:])) }

	pointersEnd, cells := header+2*number(3), number(5)
	if pointersEnd > cells || cells > len(page) {
		return
	}
	clear(page[pointersEnd:cells])

	// A free block starts with the offset of the next, which is further on, and its own size.
	for block, passed := number(1), cells; block >= passed && block+4 <= len(page); block = number(block) {
		passed = block + number(block+2)
		if passed < block+4 || passed > len(page) {
			return
		}
		clear(page[block+4 : passed])
	}
}
