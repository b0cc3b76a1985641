package hive

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/apache/thrift/lib/go/thrift"

	"sqlpath.example/sqlpath.git/internal/remote/budget"
)

// codec ties a variable to a Thrift value, to read into it or to write it.
type codec struct {
	kind  thrift.TType
	read  func(context.Context, input) error
	write func(context.Context, thrift.TProtocol) error
}

// input is a message being read, and the budget for what it becomes.
type input struct {
	thrift.TProtocol
	budget *budget.Budget
}

// fields are those of a struct, by id.
type fields map[int16]codec

func text(s *string) codec {
	return codec{
		kind: thrift.STRING,
		read: func(ctx context.Context, p input) (err error) {
			*s, err = p.ReadString(ctx)
			return err
		},
		write: func(ctx context.Context, p thrift.TProtocol) error { return p.WriteString(ctx, *s) },
	}
}

func number(n *int32) codec {
	return codec{
		kind: thrift.I32,
		read: func(ctx context.Context, p input) (err error) {
			*n, err = p.ReadI32(ctx)
			return err
		},
		write: func(ctx context.Context, p thrift.TProtocol) error { return p.WriteI32(ctx, *n) },
	}
}

// noting sets seen once the value has been read.
func noting(seen *bool, c codec) codec {
	read := c.read
	c.read = func(ctx context.Context, p input) error {
		*seen = true
		return read(ctx, p)
	}
	return c
}

// record skips the fields that it does not know. Here and below, what is
// written goes to a buffer, whose flush reports any failure.
func record(f fields) codec {
	return codec{kind: thrift.STRUCT, read: f.read, write: func(ctx context.Context, p thrift.TProtocol) error {
		_ = p.WriteStructBegin(ctx, "")
		for _, id := range slices.Sorted(maps.Keys(f)) {
			_ = p.WriteFieldBegin(ctx, "", f[id].kind, id)
			_ = f[id].write(ctx, p)
		}
		_ = p.WriteFieldStop(ctx)
		return p.WriteStructEnd(ctx)
	}}
}

func (f fields) read(ctx context.Context, p input) error {
	if _, err := p.ReadStructBegin(ctx); err != nil {
		return err
	}
	for {
		_, kind, id, err := p.ReadFieldBegin(ctx)
		switch field, known := f[id]; {
		case err != nil:
		case kind == thrift.STOP:
			return p.ReadStructEnd(ctx)
		case known && field.kind == kind:
			err = field.read(ctx, p)
		default:
			err = p.Skip(ctx, kind)
		}
		if err != nil {
			return err
		}
	}
}

func list[T any](items *[]T, of func(*T) codec) codec {
	kind := of(new(T)).kind
	read := func(ctx context.Context, p input) error {
		sent, size, err := p.ReadListBegin(ctx)
		if err == nil && size > 0 && sent != kind {
			return fmt.Errorf("the reply has an unexpected list, of %d values of type %s", size, sent)
		}
		err = cmp.Or(err, p.budget.Spend(size*int(reflect.TypeFor[T]().Size())))
		for *items = nil; len(*items) < size && err == nil; {
			var item T
			err = of(&item).read(ctx, p)
			*items = append(*items, item)
		}
		return err
	}
	return codec{kind: thrift.LIST, read: read, write: func(ctx context.Context, p thrift.TProtocol) error {
		_ = p.WriteListBegin(ctx, kind, len(*items))
		for i := range *items {
			_ = of(&(*items)[i]).write(ctx, p)
		}
		return p.WriteListEnd(ctx)
	}}
}

func textMap[M ~map[string]string](m *M) codec {
	read := func(ctx context.Context, p input) error {
		keys, values, size, err := p.ReadMapBegin(ctx)
		if err == nil && size > 0 && (keys != thrift.STRING || values != thrift.STRING) {
			return fmt.Errorf("the reply has an unexpected map, from %s to %s", keys, values)
		}
		err = cmp.Or(err, p.budget.SpendTextMap(size))
		*m = M{}
		for i := 0; i < size && err == nil; i++ {
			var key string
			key, err = p.ReadString(ctx)
			if err == nil {
				(*m)[key], err = p.ReadString(ctx)
			}
		}
		return err
	}
	return codec{kind: thrift.MAP, read: read, write: func(ctx context.Context, p thrift.TProtocol) error {
		_ = p.WriteMapBegin(ctx, thrift.STRING, thrift.STRING, len(*m))
		for key, value := range *m {
			_ = p.WriteString(ctx, key)
			_ = p.WriteString(ctx, value)
		}
		return p.WriteMapEnd(ctx)
	}}
}
