// Package bench measures the opvet binary against its peers, on any module:
//
//	go test ./bench -bench Cold -benchtime 5x -timeout 0 -module DIR
//
// The leg with go vet compiles the module from nothing, which takes minutes; -bench Cold/singlechecker leaves it out.
package bench
