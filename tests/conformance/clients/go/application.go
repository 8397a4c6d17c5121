// One program for the Go libraries; its argument names the library. This file has what they share:
// the job, the schedule, the handler's pace and the journal.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"strings"
	"time"
)

const broken = 70

// job is Library.Job in the harness.
type job struct {
	Brokers     []string
	Topics      []string
	Config      map[string]string
	Records     []outgoing
	Group       string
	CommitsEach bool `json:"commits_each"`
	Paces       []struct {
		FromMs       int64 `json:"from_ms"`
		ProcessingUs int64 `json:"processing_us"`
	}
}

type outgoing struct {
	Index int
	AtMs  int64 `json:"at_ms"`
	Key   *string
	Value string
}

var libraries = map[string]struct{ produce, consume func(job) }{
	"sarama":   {produceWithSarama, consumeWithSarama},
	"franz-go": {produceWithFranzGo, consumeWithFranzGo},
	"kafka-go": {produceWithKafkaGo, consumeWithKafkaGo},
}

func main() {
	log.SetFlags(log.Lmicroseconds)
	library, known := libraries[os.Args[len(os.Args)-1]]
	if !known {
		must(errors.New("name a library: sarama, franz-go or kafka-go"))
	}
	fmt.Println("= warm")
	var it job
	must(json.NewDecoder(os.Stdin).Decode(&it))
	if it.Group == "" {
		go library.produce(it)
	} else {
		go library.consume(it)
	}
	_, err := io.Copy(io.Discard, os.Stdin)
	must(err)
}

// must ends the program for a fault that the scenario did not bring about.
func must(err error) {
	if err != nil {
		log.Print(err)
		os.Exit(broken)
	}
}

func report(words ...any) {
	fmt.Println(append([]any{time.Now().UnixMilli()}, words...)...)
}

func partitionName(topic string, partition int32) string {
	return fmt.Sprintf("%s/%d", topic, partition)
}

// reportAcked takes a negative offset for one that the library was not told.
func reportAcked(index int, partition string, offset int64) {
	if offset < 0 {
		report("acked", index, partition, "-")
	} else {
		report("acked", index, partition, offset)
	}
}

func reportPartitions(verb string, partitions map[string][]int32) {
	for topic, indices := range partitions {
		for _, index := range indices {
			report(verb, partitionName(topic, index))
		}
	}
}

// errorName names an error that is not one of Kafka's own, in one word.
func errorName(err error) string {
	log.Print(err)
	var network net.Error
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "DeadlineExceeded"
	case errors.As(err, &network), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "net.Error"
	}
	return strings.ReplaceAll(err.Error(), " ", "_")
}

func (record outgoing) key() []byte {
	if record.Key == nil {
		return nil
	}
	return []byte(*record.Key)
}

func (it job) onSchedule(send func(outgoing)) {
	for _, record := range it.Records {
		time.Sleep(time.Until(time.UnixMilli(record.AtMs)))
		report("sent", record.Index)
		send(record)
	}
}

type incoming struct {
	topic     string
	partition int32
	offset    int64
	value     []byte
}

func (record incoming) report(verb string) {
	identity := strings.TrimRight(string(record.value), " ")
	report(verb, partitionName(record.topic, record.partition), record.offset, identity)
}

func (it job) handle(record incoming) {
	var micros int64
	for _, pace := range it.Paces {
		if pace.FromMs <= time.Now().UnixMilli() {
			micros = pace.ProcessingUs
		}
	}
	time.Sleep(time.Duration(micros) * time.Microsecond)
	record.report("processed")
}
