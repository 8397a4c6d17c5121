//! Two runs under the same faults: how their settings differ, how they end, and the price.

use std::rc::Rc;

use yew::prelude::*;

use super::buttons::CommandButton;
use crate::playground::model::command::Command;
use crate::playground::model::differences::differences;
use crate::playground::model::document::Document;
use crate::playground::model::labels::clock;
use crate::playground::scene::outcomes::Outcome;
use crate::widgets::Prose;

const MAX_DIFFERENCES: usize = 8;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub document: Rc<Document>,
    pub outcomes: Rc<Vec<Outcome>>,
    pub is_figure: bool,
}

#[component]
pub fn Comparison(Props { document, outcomes, is_figure }: &Props) -> Html {
    let all = use_memo(document.clone(), |document| {
        document.baseline.iter().flat_map(|a| differences(a, &document.main)).collect::<Vec<_>>()
    });
    let settings = &all[..all.len().min(MAX_DIFFERENCES)];
    let remark = document.mismatch().unwrap_or_else(|| match all.len() - settings.len() {
        _ if all.is_empty() => "Move a control to change B. Faults go to both.".into(),
        0 => "The controls change B. Faults go to both.".into(),
        more => format!("{more} more settings differ."),
    });
    html! {
        <section class="card comparison" data-panel="compare" aria-label="Comparison">
            <div class="table-scroll" tabindex="0" role="group" aria-label="Settings and outcomes">
                <table>
                    <thead>
                        <tr>
                            <th scope="col">{ "At " }{ clock(document.main.plan.starts_at, document.main.plan.end()) }</th>
                            for it in outcomes.iter() {
                                <th scope="col" data-definition={it.definition}>{ it.label }</th>
                            }
                            for it in settings {
                                <th scope="col"><code><Prose text={it.label.clone()} /></code></th>
                            }
                        </tr>
                    </thead>
                    <tbody>
                        for (run, name) in ["A", "B"].into_iter().enumerate() {
                            <tr>
                                <th scope="row">{ name }</th>
                                for it in outcomes.iter() {
                                    <td class={(it.worse == Some(run)).then_some("bad strong")}>
                                        { &it.values[run] }
                                    </td>
                                }
                                for it in settings {
                                    <td class="strong">{ &it.values[run] }</td>
                                }
                            </tr>
                        }
                    </tbody>
                </table>
            </div>
            if !is_figure {
                <div class="comparison-end">
                    <CommandButton command={Command::StopComparing}>{ "Stop comparing" }</CommandButton>
                    <p class="muted small">{ remark }</p>
                </div>
            }
        </section>
    }
}
