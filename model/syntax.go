package model

// Syntax is how a library reads a command line. Text is checked only against a library whose Dialect has one.
type Syntax struct {
	// OneDash is set when any name of a flag may follow one dash or two.
	OneDash bool
	// Clusters is set when -ab means -a -b, and -n5 means -n 5.
	Clusters bool
	// FindsFirst is set when the library looks for the command first, and then parses every flag as that command's.
	// Otherwise each command parses the flags that stand between its name and the next.
	FindsFirst bool
	// CommandsFirst is set when no word after a flag names a command.
	CommandsFirst bool
	// DemandsCommand is set when a command that only holds others fails without one of them, rather than print its help.
	DemandsCommand bool
	// ChecksPath is set when the required flags and the groups of a command count for those below it, inherited or not.
	ChecksPath bool
	// Reorders is set when a command that takes flags anywhere moves those that it knows to the front, and then reads flags first.
	Reorders bool
	// Once is set when a flag that does not gather values may be given only once, and OneSpelling when any flag may be given under only one of its names.
	Once, OneSpelling bool
	// BareBools is set when a bool flag takes no value, even after "=".
	BareBools bool
	// Spills is set when what follows the "=" of a bool flag is read as the next word.
	Spills bool
	// DefaultsCount is set when a flag with a default counts as given, in a group.
	DefaultsCount bool
	// ChecksLast is set when only the last value that a flag is given has to be one of its choices.
	ChecksLast bool
	// Contiguous is set when no flag may stand among the words of an argument that repeats.
	Contiguous bool
	// Numbers is set when a word such as -5 is an argument.
	Numbers bool
	// NoDashValues is set when a word that begins with a dash is never the value of the flag before it.
	NoDashValues bool
	// Negates is set when --no-NAME is the opposite of a bool flag.
	Negates bool
	// MoreBools are the words for a bool besides those of strconv.ParseBool.
	MoreBools []string
	// Flags are those that the library adds, without dashes. They take no value, and no command runs after them.
	Flags []string
	// RootCommands are the commands that it adds to a root, and Commands those that it adds at every level.
	RootCommands, Commands []string
	// NamesValues is set when the help takes the first back-quoted text of a flag's usage for the name of its value.
	NamesValues bool
	// UsageLine is set when Contract.Usage is the command's name and then all that the help says of its arguments.
	UsageLine bool
}

// Parsing is how a program departs from its library's Syntax. Each field is set if it may be so.
type Parsing struct {
	// Traverses turns Syntax.FindsFirst off, for the command and all below it.
	Traverses bool
	// Clusters turns Syntax.Clusters on, likewise.
	Clusters bool
	// Abbreviates lets a prefix of its name stand for a command, likewise.
	Abbreviates bool
	// Rewritten is set when the program hands the library other words than the user typed, likewise.
	Rewritten bool
	// Configured is set when a required flag may get its value from elsewhere than the command line, likewise.
	Configured bool
	// Fallback is set when the words that the command does not know go to a default command or a hook.
	Fallback bool
	// IgnoresArgs is set only when the command has subcommands, and surely makes no use of any other word.
	IgnoresArgs bool
	// Explains is set when the command answers a faulty flag in its own way, as by listing the values that it takes.
	Explains bool
}
