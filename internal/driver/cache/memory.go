package cache

import "sync"

// InMemory returns a store for one run of a long-lived process. It reads what s, which may be nil, has on
// disk, and what earlier runs left in m. With persist, it writes to the disk, and otherwise only to m.
func (s *Store) InMemory(m *Memory, root string, persist bool) *Store {
	run := &Store{root: root, memory: m}
	if s != nil {
		run.disk, run.binary, run.persist = s.disk, s.binary, persist
	}
	return run
}

// Memory holds the entries that are not worth a file, such as those for an editor's unsaved text.
// The zero value is empty and ready.
type Memory struct {
	mu         sync.Mutex
	young, old map[Key][]byte
	size       int // of the young entries
}

// generationSize bounds the young entries. When they reach it they become the old ones, and the old ones go.
const generationSize = 16 << 20

func (m *Memory) get(key Key) []byte {
	if m == nil {
		return nil
	}
	m.mu.Lock()
	data, old := m.young[key], m.old[key]
	m.mu.Unlock()
	if data == nil && old != nil {
		m.put(key, old)
		return old
	}
	return data
}

func (m *Memory) put(key Key, data []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.young == nil || m.size > generationSize {
		m.young, m.old, m.size = map[Key][]byte{}, m.young, 0
	}
	m.size += len(data) - len(m.young[key])
	m.young[key] = data
}

// forget drops an entry that would otherwise hide a newer one on disk.
func (m *Memory) forget(key Key) {
	if m != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.size -= len(m.young[key])
		delete(m.young, key)
		delete(m.old, key)
	}
}
