package cache

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
)

// A coder handles the values of one type. They are always addressable.
type coder struct {
	encode func(*encoder, reflect.Value)
	decode func(*decoder, reflect.Value)
}

var coders sync.Map // of reflect.Type to *coder

func coderOf(t reflect.Type) *coder {
	c, ok := coders.Load(t)
	if !ok {
		c, _ = coders.LoadOrStore(t, compiler{}.coder(t))
	}
	return c.(*coder)
}

// A compiler holds the coders that are being built, which ends the recursion of types.
type compiler map[reflect.Type]*coder

func (known compiler) coder(t reflect.Type) *coder {
	if known[t] == nil {
		c := new(coder)
		known[t] = c
		*c = known.compile(t)
	}
	return known[t]
}

func (known compiler) compile(t reflect.Type) coder {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return coder{
			func(e *encoder, v reflect.Value) {
				if e.buf = append(e.buf, 0); v.Bool() {
					e.buf[len(e.buf)-1] = 1
				}
			},
			func(d *decoder, v reflect.Value) { v.SetBool(d.uint() != 0) },
		}
	case zero.CanInt():
		return coder{
			func(e *encoder, v reflect.Value) { e.uint(uint64(v.Int())) },
			func(d *decoder, v reflect.Value) { v.SetInt(int64(d.uint())) },
		}
	case zero.CanUint():
		return coder{
			func(e *encoder, v reflect.Value) { e.uint(v.Uint()) },
			func(d *decoder, v reflect.Value) { v.SetUint(d.uint()) },
		}
	case zero.CanFloat():
		return coder{
			func(e *encoder, v reflect.Value) { e.uint(math.Float64bits(v.Float())) },
			func(d *decoder, v reflect.Value) { v.SetFloat(math.Float64frombits(d.uint())) },
		}
	case t.Kind() == reflect.String:
		return stringCoder(false)
	case t.Kind() == reflect.Array && t.Elem().Kind() == reflect.Uint8:
		return coder{
			func(e *encoder, v reflect.Value) { e.buf = append(e.buf, v.Bytes()...) },
			func(d *decoder, v reflect.Value) { copy(v.Bytes(), d.bytes(uint64(v.Len()))) },
		}
	case t.Kind() == reflect.Array:
		return known.elements(t)
	case t.Kind() == reflect.Slice:
		return known.slice(t)
	case t.Kind() == reflect.Map:
		return known.mapOf(t)
	case t.Kind() == reflect.Pointer:
		return known.pointer(t)
	case t.Kind() == reflect.Struct:
		return known.structure(t)
	}
	panic(fmt.Sprintf("a value that opvet caches must be plain data, and this one holds a %s", t))
}

func stringCoder(isPath bool) coder {
	return coder{
		func(e *encoder, v reflect.Value) { e.string(v.String(), isPath) },
		func(d *decoder, v reflect.Value) {
			s := d.string()
			if v.SetString(s); d.visit != nil {
				d.visit(new(s))
			}
		},
	}
}

func (known compiler) elements(t reflect.Type) coder {
	elem := known.coder(t.Elem())
	return coder{
		func(e *encoder, v reflect.Value) {
			for i := range v.Len() {
				elem.encode(e, v.Index(i))
			}
		},
		func(d *decoder, v reflect.Value) {
			for i := range v.Len() {
				elem.decode(d, v.Index(i))
			}
		},
	}
}

func (known compiler) slice(t reflect.Type) coder {
	elements, isBytes := known.elements(t), t.Elem().Kind() == reflect.Uint8
	return coder{
		func(e *encoder, v reflect.Value) {
			if e.length(v); isBytes {
				e.buf = append(e.buf, v.Bytes()...)
			} else {
				elements.encode(e, v)
			}
		},
		func(d *decoder, v reflect.Value) {
			switch n := d.uint(); {
			case n == 0:
			case isBytes:
				v.SetBytes(d.bytes(n - 1))
			default:
				v.Set(reflect.MakeSlice(t, int(n-1), int(n-1)))
				elements.decode(d, v)
			}
		},
	}
}

func (known compiler) mapOf(t reflect.Type) coder {
	key, elem := known.coder(t.Key()), known.coder(t.Elem())
	addressable := func(v reflect.Value) reflect.Value {
		held := reflect.New(v.Type()).Elem()
		held.Set(v)
		return held
	}
	return coder{
		func(e *encoder, v reflect.Value) {
			e.length(v)
			keys := v.MapKeys()
			slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			for _, k := range keys {
				key.encode(e, addressable(k))
				elem.encode(e, addressable(v.MapIndex(k)))
			}
		},
		func(d *decoder, v reflect.Value) {
			if n := d.uint(); n > 0 {
				v.Set(reflect.MakeMap(t))
				for range n - 1 {
					k, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
					key.decode(d, k)
					elem.decode(d, value)
					v.SetMapIndex(k, value)
				}
			}
		},
	}
}

func (known compiler) pointer(t reflect.Type) coder {
	const (
		nilPointer  = iota
		lonePointer // nothing refers to it again
		newPointer
		knownPointer
	)
	elem := known.coder(t.Elem())
	return coder{
		func(e *encoder, v reflect.Value) {
			p := pointer{elem, v.UnsafePointer()}
			if p.at == nil {
				e.uint(nilPointer)
			} else if e.tree {
				e.uint(lonePointer)
				elem.encode(e, v.Elem())
			} else if id, ok := e.pointers[p]; ok {
				e.uint(uint64(knownPointer + id))
			} else {
				e.pointers[p] = len(e.pointers)
				e.uint(newPointer)
				elem.encode(e, v.Elem())
			}
		},
		func(d *decoder, v reflect.Value) {
			switch form := d.uint(); form {
			case nilPointer:
			case lonePointer, newPointer:
				p := reflect.New(t.Elem())
				if form == newPointer {
					d.pointers = append(d.pointers, p)
				}
				v.Set(p)
				elem.decode(d, p.Elem())
			default:
				v.Set(d.pointers[form-knownPointer])
			}
		},
	}
}

// asTree returns a coder like c that does not look for shared pointers. c need not be complete yet.
func asTree(c *coder) *coder {
	return &coder{
		func(e *encoder, v reflect.Value) {
			outer := e.tree
			e.tree = true
			c.encode(e, v)
			e.tree = outer
		},
		func(d *decoder, v reflect.Value) { c.decode(d, v) },
	}
}

func (known compiler) structure(t reflect.Type) coder {
	type field struct {
		*coder
		index int
	}
	var fields []field
	opaque := reflect.PointerTo(t).Implements(reflect.TypeFor[Opaque]())
	for i := range t.NumField() {
		switch f := t.Field(i); {
		case opaque && !f.IsExported():
		case f.Type.Kind() == reflect.String && slices.Contains(pathFields, f.Name):
			fields = append(fields, field{new(stringCoder(true)), i})
		case f.Tag.Get("cache") == "tree":
			fields = append(fields, field{asTree(known.coder(f.Type)), i})
		default:
			fields = append(fields, field{known.coder(f.Type), i})
		}
	}
	open := func(v reflect.Value, i int) reflect.Value {
		if v = v.Field(i); !v.CanSet() {
			return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
		}
		return v
	}
	return coder{
		func(e *encoder, v reflect.Value) {
			for _, f := range fields {
				f.encode(e, open(v, f.index))
			}
			if opaque {
				data := v.Addr().Interface().(Opaque).MarshalUnexported()
				e.uint(uint64(len(data)))
				e.buf = append(e.buf, data...)
			}
		},
		func(d *decoder, v reflect.Value) {
			for _, f := range fields {
				f.decode(d, open(v, f.index))
			}
			if opaque {
				v.Addr().Interface().(Opaque).UnmarshalUnexported(d.bytes(d.uint()))
			}
			if d.visit != nil {
				d.visit(v.Addr().Interface())
			}
		},
	}
}
