spring:
  application:
    name: till
  kafka:
    template:
      default-topic: orders
    producer:
      acks: 1
