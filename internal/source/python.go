package source

func (f *File) addPython(t *text) {
	f.addNotice(t, 0, CodeUnreadCode, "Python is not read yet")
}
