//! The limits on what is pasted do not hold for a repository.

use super::*;

#[test]
fn a_repository_may_be_larger_than_one_import() {
    let padding = format!("# {}\n", "x".repeat(1 << 20));
    let mut files: Vec<_> =
        (0..5).map(|it| (format!("s{it}/.env"), format!("{padding}KAFKA_ACKS=0\n"))).collect();
    files.push(("till/app.py".into(), PRODUCER.into()));
    let inputs = inputs(&borrowed(&files));
    assert!(import(&inputs, &Choices::default()).err().unwrap().message.contains("over the limit"));
    let survey = survey(inputs, &Choices::default()).unwrap();
    assert_eq!(applications(&survey.environments[0]).len(), 6);
}

#[test]
fn each_of_many_services_finds_its_own_file_of_a_common_name() {
    let services = 300;
    let entry = |it| format!("  s{it}:\n    image: s{it}\n    env_file: s{it}/.env\n");
    let mut files = vec![(
        "compose.yml".to_owned(),
        format!("services:\n{}", (0..services).map(entry).collect::<String>()),
    )];
    files.extend((0..services).map(|it| (format!("s{it}/.env"), "ACKS=0\n".to_owned())));
    files.push(("s99/src/main/resources/application.yml".into(), SPRING.into()));
    assert_eq!(acks(&found(&borrowed(&files)).environments[0], "s99"), "0");
}

#[test]
fn a_file_over_the_limit_is_listed_and_not_read_in_part() {
    let large = format!("{}#{}", topic("orders", "main", 1), " ".repeat(16 << 20));
    let inputs =
        [("topics.yaml", &*large), ("app.py", PRODUCER)].map(|it| Input::new(it.0, it.1.into()));
    let survey = survey(inputs.into(), &Choices::default()).unwrap();
    assert!(survey.unread[0].message.contains("over the limit of 16777216 bytes in a file"));
}

#[test]
fn a_variable_that_many_services_have_is_each_ones_own() {
    let code = format!("import os\n{}", PRODUCER.replace("'1'", "os.environ.get('ACKS', '1')"));
    let mut files: Vec<_> = (0..70).map(|it| (format!("s{it}/app.py"), code.clone())).collect();
    let pod = |it| deployment(&format!("s{it}"), "app", if it == 69 { "all" } else { "0" });
    files.push(("k8s/all.yaml".into(), (1..70).map(pod).collect::<Vec<_>>().join("---\n")));
    let prod = &found(&borrowed(&files)).environments[0];
    assert_eq!(["s0", "s1", "s69"].map(|it| acks(prod, it)), ["1", "0", "all"]);
    // Only the first has no container, and it takes no other's value.
    let open = prod.estate.assumptions.iter().filter(|it| it.name.ends_with(".acks"));
    let open: Vec<_> = open.map(|it| (it.name.as_str(), it.tries.len())).collect();
    assert_eq!(open, [("s0/producer.acks", 0)]);
}
