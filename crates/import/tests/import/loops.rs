//! A consumer's loop is cleared only where it shows a safe shape.

use highwater_import::CaveatKind::{self, Consumer, Errors, Order};

use crate::flows::*;
use crate::{files, try_estate};

/// A file's name, its one line of settings, and what closes it.
type Frame = (&'static str, &'static str, &'static str);

const PYTHON: Frame = (
    "a.py",
    "consumer = KafkaConsumer('a', bootstrap_servers=b, group_id='g', enable_auto_commit=False)",
    "",
);
const JAVA: Frame = (
    "A.java",
    "p.put(\"bootstrap.servers\", b); p.put(\"group.id\", \"g\"); p.put(\"enable.auto.commit\", \"false\");",
    "",
);
const KAFKA_GO: Frame = (
    "a.go",
    "func main() { r := kafka.NewReader(kafka.ReaderConfig{GroupID: \"g\"}); for { m, err := r.FetchMessage(ctx)",
    "}\n}",
);
const FRANZ: Frame = (
    "a.go",
    "func main() { cl, err := kgo.NewClient(kgo.ConsumerGroup(\"g\"), kgo.ConsumeTopics(\"a\"), kgo.DisableAutoCommit()); for { fetches := cl.PollFetches(ctx)",
    "}\n}",
);
const KAFKA_JS: Frame = (
    "a.js",
    "const { handle } = require('./b'); new Kafka({ brokers }).consumer({ groupId: 'g' }).run({ eachMessage: async ({ message }) => {",
    "} })",
);
const SPRING: (&str, &str) = (
    "src/main/resources/application.properties",
    "spring.kafka.consumer.group-id=g\nspring.kafka.listener.ack-mode=manual",
);
const QUARKUS: (&str, &str) = (
    "src/main/resources/application.properties",
    "quarkus.application.name=a\nmp.messaging.incoming.a.connector=smallrye-kafka",
);

type Doubts<'a> = &'a [(CaveatKind, u32)];

/// Each text starts on line 2.
#[track_caller]
fn assert_doubts((name, start, end): Frame, others: &[(&str, &str)], rows: &[(&str, Doubts)]) {
    let wrong = rows.iter().filter_map(|(code, expected)| {
        let text = format!("{start}\n{code}\n{end}");
        let flows = of(&[&[(name, text.as_str())], others].concat());
        (flows.len() != 1 || doubts(&flows[0]) != *expected)
            .then(|| format!("{code}\n{:?}", flows[0].caveats))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[rustfmt::skip]
fn the_whole_poll_is_committed_only_after_its_loop() {
    assert_doubts(PYTHON, &[], &[
        ("all = consumer.poll(1)\nfor tp, ms in all.items():\n  for m in ms:\n    db.save(m)\n    consumer.commit()", &[(Consumer, 6)]),
        ("all = await consumer.getmany()\nfor tp, ms in all.items():\n  for m in ms:\n    await save(m)\n  await consumer.commit()", &[(Consumer, 6)]),
        ("all = consumer.poll(1)\nfor tp, ms in all.items():\n  for m in ms:\n    db.save(m)\n  consumer.commit({tp: ms[-1].offset + 1})", &[]),
        ("while True:\n  all = consumer.poll(1)\n  for tp, ms in all.items():\n    for m in ms:\n      db.save(m)\n  consumer.commit()\n  time.sleep(1)", &[]),
        ("for m in consumer:\n  db.save(m)\n  consumer.commit()\nshutdown()", &[]),
    ]);
    assert_doubts(JAVA, &[], &[
        ("for (var r : c.poll(t)) {\n  save(r);\n  c.commitSync();\n}", &[(Consumer, 4)]),
        ("var all = c.poll(t);\nall.forEach(r -> {\n  save(r);\n  c.commitAsync();\n});", &[(Consumer, 5)]),
        ("for (var r : c.poll(t)) {\n  save(r);\n  c.commitSync(Map.of(tp, next(r)));\n}", &[]),
        ("while (on) {\n  var all = c.poll(t);\n  for (var r : all) {\n    save(r);\n  }\n  if (!all.isEmpty()) {\n    c.commitSync();\n  }\n}\nfinish();", &[]),
    ]);
    assert_doubts(FRANZ, &[], &[
        ("fetches.EachRecord(func(r *kgo.Record) {\n save(r)\n cl.CommitUncommittedOffsets(ctx)\n})", &[(Consumer, 4)]),
        ("fetches.EachRecord(func(r *kgo.Record) {\n save(r)\n})\ncl.CommitUncommittedOffsets(ctx)\ncl.AllowRebalance()", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn no_work_follows_a_commit_in_its_round() {
    assert_doubts(KAFKA_GO, &[], &[
        ("var o Order\nerr = json.Unmarshal(m.Value, &o)\nr.CommitMessages(ctx, m)\nerr = db.Save(o)", &[(Consumer, 4)]),
        ("err = db.Save(m)\nif err := r.CommitMessages(ctx, m); err != nil {\n alert(ctx)\n}\nlog.Print(m)\ndone.Inc()\nbusy.Add(-1)", &[]),
    ]);
    let stop = "} })\nconst stop = () => {\n  consumer.commitOffsets()\n    .finally(quit)\n}";
    assert_doubts((KAFKA_JS.0, KAFKA_JS.1, stop), &[], &[("console.log(message)", &[])]);
    assert_doubts(PYTHON, &[], &[
        ("for m in consumer:\n  stage(m)\n  consumer.commit()\n  publish()", &[(Consumer, 4)]),
        ("for m in consumer:\n  o = parse(m)\n  if due:\n    consumer.commit()\n  db.save(o)", &[(Consumer, 5)]),
        ("for m in consumer:\n  o = parse(m)\n  if o.old:\n    consumer.commit()\n  else:\n    db.save(o)\n    consumer.commit()", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_list_is_processed_before_any_commit() {
    let batch = |rest: &str| format!("for m in consumer:\n  rows.append(m.value)\n  if len(rows) >= 100:\n    db.save_all(rows)\n{rest}");
    assert_doubts(PYTHON, &[], &[
        (&batch("    rows.clear()\n  consumer.commit()"), &[(Consumer, 7)]),
        (&batch("    consumer.commit()\n    rows.clear()"), &[]),
    ]);
    let timed = ("a.py", "consumer = KafkaConsumer('a', bootstrap_servers=b, group_id='g')", "");
    assert_doubts(timed, &[], &[(&batch("    consumer.commit()"), &[(Consumer, 3)])]);
    let batch = |rest: &str| format!("var held = new ArrayList<>();\nfor (var r : c.poll(t)) {{\n  held.add(r);\n}}\n{rest}\nc.commitSync();");
    assert_doubts(JAVA, &[], &[
        (&batch("if (held.size() > 99) { save(held); }"), &[(Consumer, 7)]),
        (&batch("if (held.size() > 99) save(held);"), &[(Consumer, 7)]),
        (&batch("if (!held.isEmpty()) { save(held); }"), &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_error_must_stop_the_commit() {
    let each = |body: &str| format!("for m in consumer:\n{body}\n  consumer.commit()");
    assert_doubts(PYTHON, &[], &[
        (&each("  with contextlib.suppress(Exception):\n    db.save(m)"), &[(Errors, 3)]),
        (&each("  try:\n    db.save(m)\n  except E as e:\n    if e.fatal:\n      raise"), &[(Errors, 5)]),
        (&each("  try:\n    db.save(m)\n  except E:\n    log.error(m)\n    raise"), &[]),
        ("for m in consumer:\n  try:\n    db.save(m)\n  finally:\n    consumer.commit()", &[(Errors, 6)]),
    ]);
    let each = |body: &str| format!("{body}\nr.CommitMessages(ctx, m)");
    assert_doubts(KAFKA_GO, &[], &[
        (&each("_ = db.Save(ctx, m.Value)"), &[(Errors, 2)]),
        (&each("atomic.AddInt64(&bytes, len(m.Value))"), &[]),
        (&each("db.Save(ctx, m.Value)"), &[(Errors, 2)]),
        (&each("if err := db.Save(ctx, m.Value); err != nil {\n return err\n}"), &[]),
    ]);
    assert_doubts(FRANZ, &[], &[
        ("fetches.EachRecord(func(r *kgo.Record) {\n if err := save(r); err != nil {\n  return\n }\n})\ncl.CommitUncommittedOffsets(ctx)", &[(Errors, 3)]),
    ]);
    assert_doubts(KAFKA_JS, &[], &[
        ("await db.save(message.value).catch(console.error)", &[(Errors, 2)]),
        ("await db.save(message.value)\n  .catch((e) => {})", &[(Errors, 3)]),
        ("await db.save(message.value).catch((e) => {\n  throw e\n})", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_handler_is_followed_into_other_files() {
    let (awaited, loose) = ("await handle(message)", "handle(JSON.parse(message.value))");
    assert_doubts(KAFKA_JS, &[], &[
        (awaited, &[(Errors, 2)]),
        (loose, &[(Order, 2), (Consumer, 2), (Errors, 2)]),
        ("db.save(message)", &[(Order, 2), (Consumer, 2)]),
        ("const it = JSON.parse(message.value)\nconsole.log(it)\nawait db.save(it)", &[]),
    ]);
    let sound = ("b.js", "exports.handle = async function handle(o) { await pool.query(q, [o]); };");
    assert_doubts(KAFKA_JS, &[sound], &[(awaited, &[]), (loose, &[(Order, 2), (Consumer, 2)])]);
    let plain = ("b.js", "function handle(o) {\n  total += o.sum\n}");
    assert_doubts(KAFKA_JS, &[plain], &[(loose, &[])]);
    let catches = ("b.ts", "export async function handle(m: Message) {\n  await keep(m)\n}\nconst keep = async (m) => {\n  try {\n    await db.save(m)\n  } catch (e) {\n    console.error(e)\n  }\n}");
    assert_doubts(KAFKA_JS, &[catches], &[(awaited, &[(Errors, 7)])]);
    let named = ("a.js", "import { handle } from './b'; const consumer = new Kafka({ brokers }).consumer({ groupId: 'g' })", "");
    for run in ["consumer.run({ eachMessage: handle })", "consumer.run({ eachMessage: ({ message }) => handle(message) })"] {
        assert_doubts(named, &[], &[(run, &[(Errors, 2)])]);
        assert_doubts(named, &[catches], &[(run, &[(Errors, 7)])]);
        assert_doubts(named, &[sound], &[(run, &[])]);
    }
    let each = "s.save(m)\nr.CommitMessages(ctx, m)";
    assert_doubts(KAFKA_GO, &[("b.go", "func (s *S) save(m M) error {\n return db.Put(m)\n}")], &[(each, &[(Errors, 2)])]);
    assert_doubts(KAFKA_GO, &[("b.go", "func (s *S) save(m M) {\n if err := db.Put(m); err != nil {\n  panic(err)\n }\n}")], &[(each, &[])]);
    let each = "for m in consumer:\n  db.save(m)\n  consumer.commit()";
    let swallows = ("db.py", "def save(m):\n  try:\n    insert(m)\n  except Exception:\n    pass");
    assert_doubts(PYTHON, &[swallows], &[(each, &[(Errors, 4)])]);

    let import = files(&[("a.py", &format!("{}\n{each}", PYTHON.1))]);
    assert!(import.toml.contains("db.save"), "{}", import.toml);
    let alone = try_estate(&[(sound.0, sound.1.as_bytes()), ("server.properties", b"min.insync.replicas=2")], &[]);
    assert!(alone.err().unwrap().to_string().contains("No Kafka settings were recognised"));
}

#[test]
#[rustfmt::skip]
fn a_frameworks_listener_is_read_as_a_handler() {
    let class = ("src/main/java/A.java", "public class A {", "}");
    let listener = |above: &str, body: &str| format!("{above}\n@KafkaListener(topics = \"a\")\npublic void on(String order, Acknowledgment ack) {{\n{body}\n}}");
    let sound = "repo.save(order);\nack.acknowledge();\nlog.info(order);";
    assert_doubts(class, &[SPRING], &[
        (&listener("", sound), &[]),
        (&listener("@Async\nvoid other() {}", sound), &[]),
        (&listener("@Async", sound), &[(Order, 2), (Consumer, 2)]),
        (&listener("", "ack.acknowledge();\nrepo.save(order);"), &[(Consumer, 5)]),
    ]);
    let service = ("src/main/java/Repo.java", "class Repo {\n  @Async\n  public void save(String it) {\n    jdbc.update(it);\n  }\n}");
    assert_doubts(class, &[SPRING, service], &[(&listener("", sound), &[(Order, 5), (Consumer, 5)])]);
    let listener = |above: &str, body: &str| format!("@Incoming(\"a\")\n{above}\npublic void on(String order) {{\n{body}\n}}");
    assert_doubts(class, &[QUARKUS], &[
        (&listener("", "repo.save(order);"), &[]),
        (&listener("@Acknowledgment(Acknowledgment.Strategy.PRE_PROCESSING)", "repo.save(order);"), &[(Consumer, 3)]),
        (&listener("", "try { repo.save(order); } catch (Exception e) { log.error(e); }"), &[(Errors, 5)]),
    ]);
}

#[test]
fn springs_default_is_not_said_to_be_the_only_handler_beside_another() {
    let own = "class A { void a(KafkaFactory it) { it.setCommonErrorHandler(mine); } }";
    let import = files(&[SPRING, ("src/main/java/A.java", own)]);
    let on_error = import.assumptions.iter().find(|it| it.name == "on-error").unwrap();
    let source = on_error.source.to_string();
    assert!(source.contains("in place of what src/main/java/A.java:1 does"), "{source}");
}

#[test]
#[rustfmt::skip]
fn a_commit_in_a_helper_must_come_after_the_work_too() {
    let helpers = "def done(m):\n  finish()\ndef finish():\n  consumer.commit()\ndef store(m):\n  db.save(m)\n  db.commit()\n";
    assert_doubts(PYTHON, &[("b.py", helpers)], &[
        ("for m in consumer:\n  done(m)\n  db.save(m)\n  consumer.commit()", &[(Consumer, 3)]),
        ("for m in consumer:\n  finish()\n  db.save(m)\n  consumer.commit()", &[(Consumer, 3)]),
        ("for m in consumer:\n  db.save(m)\n  done(m)\n  consumer.commit()", &[]),
        ("for m in consumer:\n  store(m)\n  notify(m)\n  consumer.commit()", &[]),
        ("for m in consumer:\n  if empty(m):\n    done(m)\n    continue\n  db.save(m)\n  consumer.commit()", &[]),
    ]);
}
