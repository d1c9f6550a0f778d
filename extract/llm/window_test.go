package llm

func (chatFunc) Window() int { return Window }
