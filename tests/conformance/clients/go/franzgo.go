// franz-go: Produce with a callback, and a loop over PollFetches.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
)

// An option that takes no argument is a flag in the scenario.
var franzGoOptions = map[string]any{
	"RequiredAcks":                        kgo.RequiredAcks,
	"DisableIdempotentWrite":              kgo.DisableIdempotentWrite,
	"RecordRetries":                       kgo.RecordRetries,
	"RecordDeliveryTimeout":               kgo.RecordDeliveryTimeout,
	"MaxProduceRequestsInflightPerBroker": kgo.MaxProduceRequestsInflightPerBroker,
	"ProducerLinger":                      kgo.ProducerLinger,
	"ProduceRequestTimeout":               kgo.ProduceRequestTimeout,
	"DisableAutoCommit":                   kgo.DisableAutoCommit,
	"GreedyAutoCommit":                    kgo.GreedyAutoCommit,
	"AutoCommitInterval":                  kgo.AutoCommitInterval,
	"ConsumeStartOffset":                  kgo.ConsumeStartOffset,
	"SessionTimeout":                      kgo.SessionTimeout,
	"HeartbeatInterval":                   kgo.HeartbeatInterval,
	"RebalanceTimeout":                    kgo.RebalanceTimeout,
	"FetchMaxWait":                        kgo.FetchMaxWait,
}

var franzGoWords = map[string]any{
	"NoAck":      kgo.NoAck(),
	"LeaderAck":  kgo.LeaderAck(),
	"AllISRAcks": kgo.AllISRAcks(),
	"AtStart":    kgo.NewOffset().AtStart(),
	"AtEnd":      kgo.NewOffset().AtEnd(),
}

func franzGoClient(it job, options ...kgo.Opt) *kgo.Client {
	for name, text := range it.Config {
		option := reflect.ValueOf(franzGoOptions[name])
		var arguments []reflect.Value
		if !option.IsValid() {
			must(fmt.Errorf("this program cannot set %s", name))
		} else if option.Type().NumIn() > 0 {
			arguments = append(arguments, parse(text, option.Type().In(0), franzGoWords))
		} else if text == "false" {
			continue
		}
		options = append(options, option.Call(arguments)[0].Interface().(kgo.Opt))
	}
	now := func() string { return time.Now().Format("15:04:05.000 ") }
	logger := kgo.WithLogger(kgo.BasicLogger(os.Stderr, kgo.LogLevelInfo, now))
	client, err := kgo.NewClient(append(options, kgo.SeedBrokers(it.Brokers...), logger)...)
	must(err)
	return client
}

// kafkaErrorName serves the other libraries too, which know only the codes.
func kafkaErrorName(code int16) string {
	return kerr.TypedErrorForCode(code).Message
}

func franzGoError(err error) string {
	if kafkas, isKafkas := errors.AsType[*kerr.Error](err); isKafkas {
		return kafkas.Message
	}
	return errorName(err)
}

func produceWithFranzGo(it job) {
	// The harness reads the brokers' segments, and cannot undo the default of Snappy.
	client := franzGoClient(it, kgo.ProducerBatchCompression(kgo.NoCompression()))
	it.onSchedule(func(record outgoing) {
		message := &kgo.Record{Topic: it.Topics[0], Key: record.key(), Value: []byte(record.Value)}
		client.Produce(context.Background(), message, func(at *kgo.Record, err error) {
			if err != nil {
				report("failed", record.Index, franzGoError(err))
			} else {
				reportAcked(record.Index, partitionName(at.Topic, at.Partition), at.Offset)
			}
		})
	})
}

func consumeWithFranzGo(it job) {
	options := []kgo.Opt{kgo.ConsumerGroup(it.Group), kgo.ConsumeTopics(it.Topics...)}
	options = append(options, kgo.OnPartitionsAssigned(
		func(_ context.Context, _ *kgo.Client, partitions map[string][]int32) {
			reportPartitions("assigned", partitions)
		}))
	if it.CommitsEach {
		options = append(options, kgo.DisableAutoCommit())
	}
	// Revocations go unreported, since a callback for them would replace the library's own commit.
	client := franzGoClient(it, options...)
	for {
		fetches := client.PollFetches(context.Background())
		fetches.EachError(func(_ string, _ int32, err error) { report("error", franzGoError(err)) })
		for message := range fetches.RecordsAll() {
			fromFranzGo(message).report("delivered")
		}
		for message := range fetches.RecordsAll() {
			it.handle(fromFranzGo(message))
			if !it.CommitsEach {
				continue
			}
			if err := client.CommitRecords(context.Background(), message); err != nil {
				report("error", franzGoError(err))
			}
		}
	}
}

func fromFranzGo(message *kgo.Record) incoming {
	return incoming{message.Topic, message.Partition, message.Offset, message.Value}
}
