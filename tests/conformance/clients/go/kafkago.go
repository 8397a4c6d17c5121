// kafka-go: a Writer literal with a goroutine for each record, and a Reader in a group.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"regexp"
	"strings"

	"github.com/segmentio/kafka-go"
)

var kafkaGoWords = map[string]any{
	"RequireNone":     kafka.RequireNone,
	"RequireOne":      kafka.RequireOne,
	"RequireAll":      kafka.RequireAll,
	"Hash":            &kafka.Hash{},
	"FirstOffset":     kafka.FirstOffset,
	"LastOffset":      kafka.LastOffset,
	"ReadUncommitted": kafka.ReadUncommitted,
	"ReadCommitted":   kafka.ReadCommitted,
}

func kafkaGoError(err error) string {
	if each, isList := errors.AsType[kafka.WriteErrors](err); isList {
		err = each[0]
	}
	if code, isKafkas := errors.AsType[kafka.Error](err); isKafkas {
		return kafkaErrorName(int16(code))
	}
	return errorName(err)
}

// place is where a record went, which WriteMessages does not return.
type place struct {
	partition int
	offset    int64
}

func produceWithKafkaGo(it job) {
	writer := &kafka.Writer{Addr: kafka.TCP(it.Brokers...), Topic: it.Topics[0]}
	writer.ErrorLogger = log.Default()
	setFields(writer, it.Config, kafkaGoWords)
	// Without acknowledgements only the balancer knows the partition, so the default is spelt out.
	balancer := writer.Balancer
	if balancer == nil {
		balancer = &kafka.RoundRobin{}
	}
	writer.Balancer = kafka.BalancerFunc(func(message kafka.Message, partitions ...int) int {
		at := message.WriterData.(*place)
		at.partition = balancer.Balance(message, partitions...)
		return at.partition
	})
	writer.Completion = func(messages []kafka.Message, _ error) {
		for _, message := range messages {
			if writer.RequiredAcks != kafka.RequireNone {
				message.WriterData.(*place).offset = message.Offset
			}
		}
	}
	it.onSchedule(func(record outgoing) {
		at := &place{offset: -1}
		message := kafka.Message{Key: record.key(), Value: []byte(record.Value), WriterData: at}
		go func() {
			if err := writer.WriteMessages(context.Background(), message); err != nil {
				report("failed", record.Index, kafkaGoError(err))
			} else {
				reportAcked(record.Index, partitionName(writer.Topic, int32(at.partition)), at.offset)
			}
		}()
	})
}

var subscription = regexp.MustCompile(`\{topic:(\S+) partition:(\d+)\}`)

// tapLog reports assignments, which a Reader tells only its logger.
func tapLog(format string, arguments ...any) {
	line := fmt.Sprintf(format, arguments...)
	log.Print(line)
	if strings.HasPrefix(line, "subscribed to topics and partitions") {
		for _, match := range subscription.FindAllStringSubmatch(line, -1) {
			report("assigned", match[1]+"/"+match[2])
		}
	}
}

func consumeWithKafkaGo(it job) {
	config := kafka.ReaderConfig{Brokers: it.Brokers, GroupID: it.Group, GroupTopics: it.Topics}
	config.Logger = kafka.LoggerFunc(tapLog)
	setFields(&config, it.Config, kafkaGoWords)
	reader := kafka.NewReader(config)
	read := reader.ReadMessage
	if it.CommitsEach {
		read = reader.FetchMessage
	}
	for {
		message, err := read(context.Background())
		if err == nil {
			record := incoming{message.Topic, int32(message.Partition), message.Offset, message.Value}
			record.report("delivered")
			it.handle(record)
			if it.CommitsEach {
				err = reader.CommitMessages(context.Background(), message)
			}
		}
		if err != nil {
			report("error", kafkaGoError(err))
		}
	}
}
