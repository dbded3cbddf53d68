package queue

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
)

// lockFD is where a worker finds its job's lock: the first of exec.Cmd's ExtraFiles.
const lockFD = 3

// Submit gives a job a ticket and starts its worker: this program, run as "work --state DIR TICKET".
func (q *Queue) Submit(j Job) (Job, error) {
	self, err := os.Executable()
	if err != nil {
		return j, err
	}
	// One submission at a time, so that every worker sees all the jobs that are ahead of its own.
	turn, err := acquire(filepath.Join(q.dir, "lock"))
	if err != nil {
		return j, err
	}
	defer func() { _ = turn.Close() }()
	for n := 1; ; n++ {
		j.Ticket, j.Status = fmt.Sprint("t", n), Queued
		if err := os.Mkdir(q.path(j.Ticket, ""), 0o700); err == nil {
			break
		} else if !errors.Is(err, fs.ErrExist) {
			return j, err
		}
	}
	lock, err := acquire(q.path(j.Ticket, "lock"))
	if err != nil {
		return j, err
	}
	defer func() { _ = lock.Close() }()
	log, err := os.Create(q.path(j.Ticket, "log"))
	if err != nil {
		return j, err
	}
	defer func() { _ = log.Close() }()
	if err := q.save(j); err != nil {
		return j, err
	}
	worker := exec.Command(self, "work", "--state", q.dir, j.Ticket)
	worker.Stdout, worker.Stderr, worker.ExtraFiles = log, log, []*os.File{lock}
	worker.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // it outlives the terminal
	if err := worker.Start(); err != nil {
		return j, err
	}
	go func() { _ = worker.Wait() }() // a long-lived server must reap it
	return j, nil
}

// acquire locks a file until it is closed.
func acquire(path string) (*os.File, error) {
	f, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Work is the worker of a job: it waits for the job's turn, runs it and records the outcome.
func (q *Queue) Work(ctx context.Context, ticket string) error {
	syscall.CloseOnExec(lockFD) // the command must not keep the job alive
	j, err := q.load(ticket)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_, _ = q.Watch(ctx, ticket, func(Job) error {
			if _, err := os.Stat(q.path(ticket, "kill")); err == nil {
				stop()
			}
			return nil
		})
	}()

	if err = q.awaitTurn(ctx, j); err == nil {
		err = q.run(ctx, j)
	}
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		j = j.finish(Done, 0, "")
	case ctx.Err() != nil:
		j = j.finish(Killed, 128+int(syscall.SIGKILL), "")
	case ran && exit.Exited():
		j = j.finish(Failed, exit.ExitCode(), "")
	default:
		j = j.finish(Failed, 1, err.Error())
	}
	return q.save(j)
}

// awaitTurn waits for the earlier jobs of the lane to finish, and for those of After to succeed.
func (q *Queue) awaitTurn(ctx context.Context, j Job) error {
	jobs, err := q.Jobs()
	if err != nil {
		return err
	}
	for _, other := range jobs {
		needed := slices.Contains(j.After, other.Ticket)
		if needed || other.LaneKey == j.LaneKey && compareTickets(other.Ticket, j.Ticket) < 0 {
			if other, err = q.Wait(ctx, other.Ticket); err != nil {
				return err
			}
			if needed && other.Status != Done {
				return fmt.Errorf("%s did not succeed", other.Ticket)
			}
		}
	}
	return nil
}

func (q *Queue) run(ctx context.Context, j Job) error {
	j.Status = Running
	if err := q.save(j); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, j.Argv[0], j.Argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = j.Cwd, os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // a kill reaches its children too
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd.Run()
}
