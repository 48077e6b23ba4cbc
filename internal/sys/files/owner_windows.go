package files

// GiveToOwner has nothing to do on Windows, where no container action runs.
func GiveToOwner(string) {}
