// Package bert runs small BERT encoders on the CPU, straight from their published files: config.json, vocab.txt and
// model.safetensors. The weights are mapped, not loaded, so a process that asks one question starts at once.
package bert

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/yore/yore/internal/embed/kernel"
)

// A Model is an encoder, with a classifier on top if it is a cross-encoder. It is safe for concurrent use.
type Model struct {
	config
	vocabulary

	words, positions, segments []float32
	inputNorm                  kernel.Norm
	layers                     []layer
	pooler, classifier         *linear
}

type config struct {
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Heads      int     `json:"num_attention_heads"`
	Layers     int     `json:"num_hidden_layers"`
	Positions  int     `json:"max_position_embeddings"`
	Words      int     `json:"vocab_size"`
	Epsilon    float32 `json:"layer_norm_eps"`
	Activation string  `json:"hidden_act"`
	Type       string  `json:"model_type"`
}

type layer struct {
	query, key, value, mix, widen, narrow linear
	attentionNorm, outputNorm             kernel.Norm
}

type linear struct {
	weights kernel.Matrix // a row for each output
	bias    []float32
}

// Open maps the model in dir, for the life of the process.
func Open(dir string) (*Model, error) {
	m := &Model{}
	if err := m.open(dir); err != nil {
		return nil, fmt.Errorf("model in %s: %w", dir, err)
	}
	return m, nil
}

func (m *Model) open(dir string) error {
	settings, err := os.ReadFile(filepath.Join(dir, "config.json"))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(settings, &m.config); err != nil {
		return fmt.Errorf("config.json: %w", err)
	}
	if m.Type != "bert" || m.Activation != "gelu" || m.Heads <= 0 || m.Width <= 0 || m.Positions < 8 ||
		m.Width%(m.Heads*kernel.TileRows) != 0 || m.Inner%kernel.TileRows != 0 || m.Inner < m.Width {
		return fmt.Errorf("it is no BERT encoder of a usual shape (%+v)", m.config)
	}
	if m.vocabulary, err = readVocabulary(filepath.Join(dir, "vocab.txt"), m.Words); err != nil {
		return err
	}
	t, err := openTensors(filepath.Join(dir, "model.safetensors"))
	if err != nil {
		return err
	}
	m.bind(t)
	return t.err
}

// bind finds each part of the model among the tensors.
func (m *Model) bind(t *tensors) {
	dense := func(name string, outputs, inputs int) linear {
		weights := kernel.Matrix{Data: t.get(name+".weight", outputs*inputs), RowStep: inputs, ColStep: 1}
		return linear{weights, t.get(name+".bias", outputs)}
	}
	layerNorm := func(name string) kernel.Norm {
		name += ".LayerNorm."
		return kernel.Norm{Scale: t.get(name+"weight", m.Width), Shift: t.get(name+"bias", m.Width), Epsilon: m.Epsilon}
	}
	m.words = t.get("embeddings.word_embeddings.weight", m.Words*m.Width)
	m.positions = t.get("embeddings.position_embeddings.weight", m.Positions*m.Width)
	m.segments = t.get("embeddings.token_type_embeddings.weight", 2*m.Width)
	m.inputNorm = layerNorm("embeddings")
	for i := 0; i < m.Layers && t.err == nil; i++ {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		m.layers = append(m.layers, layer{
			query:         dense(name+"attention.self.query", m.Width, m.Width),
			key:           dense(name+"attention.self.key", m.Width, m.Width),
			value:         dense(name+"attention.self.value", m.Width, m.Width),
			mix:           dense(name+"attention.output.dense", m.Width, m.Width),
			widen:         dense(name+"intermediate.dense", m.Inner, m.Width),
			narrow:        dense(name+"output.dense", m.Width, m.Inner),
			attentionNorm: layerNorm(name + "attention.output"),
			outputNorm:    layerNorm(name + "output"),
		})
	}
	if t.has("classifier.weight") {
		m.pooler, m.classifier = new(dense("pooler.dense", m.Width, m.Width)), new(dense("classifier", 1, m.Width))
	}
}
