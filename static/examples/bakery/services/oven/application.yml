spring:
  application:
    name: oven
  kafka:
    template:
      default-topic: temperatures
    producer:
      acks: 0
