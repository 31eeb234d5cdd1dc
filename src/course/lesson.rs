//! A lesson's Markdown file, which `docs/teaching.md` describes.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use pulldown_latex::config::DisplayMode;
use pulldown_latex::{RenderConfig, Storage};

use crate::experiment::Query;

/// A question, an experiment that answers it, and the explanation. Its HTML holds no markup of the file's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Lesson {
    /// The first heading.
    pub title: String,
    /// What comes before the predictions, as HTML.
    pub introduction: String,
    /// What a student can predict.
    pub predictions: Vec<Prediction>,
    /// The experiment.
    pub link: Query,
    /// What comes after the experiment, as HTML.
    pub explanation: String,
}

/// One item of a lesson's task list.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// Its wording.
    pub html: String,
    /// Whether it is ticked as the right one.
    pub is_right: bool,
}

impl Lesson {
    /// Reads a lesson, or says what it lacks.
    pub fn parse(markdown: &str) -> Result<Self, &'static str> {
        let options = Options::ENABLE_MATH | Options::ENABLE_TASKLISTS | Options::ENABLE_TABLES;
        let events: Vec<_> = Parser::new_ext(markdown, options).collect();
        let is_title =
            |event: &Event| matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }));
        let (_, title, rest) = cut(&events, is_title, TagEnd::Heading(HeadingLevel::H1))
            .ok_or("it needs a title, as in “# Title”")?;
        let is_experiment = |event: &Event| matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) if kind.trim() == "experiment");
        let (mut before, link, explanation) = cut(rest, is_experiment, TagEnd::CodeBlock)
            .ok_or("it needs a block of code marked “experiment”, with a link in it")?;

        let is_box = |event: &Event| matches!(event, Event::TaskListMarker(_));
        let first_box = before
            .iter()
            .position(is_box)
            .ok_or("it needs a list of predictions, as in “- [x] The right one”")?;
        let list = before[..first_box]
            .iter()
            .rposition(|event| matches!(event, Event::Start(Tag::List(_))))
            .unwrap_or(0);
        let (introduction, mut predictions) = (html(&before[..list]), Vec::new());
        while let Some((above, item, below)) = cut(before, is_box, TagEnd::Item) {
            let words: Vec<_> =
                item.iter().filter(|event| **event != Event::End(TagEnd::Paragraph)).cloned().collect();
            predictions.push(Prediction {
                html: html(&words),
                is_right: before[above.len()] == Event::TaskListMarker(true),
            });
            before = below;
        }
        let link = Query::parse(&text(link).split_whitespace().collect::<String>());
        Ok(Self { title: text(title), introduction, predictions, link, explanation: html(explanation) })
    }
}

type Events<'a> = &'a [Event<'a>];

/// What comes before the first event that `opens`, between it and its `end`, and after that.
fn cut<'a>(
    events: Events<'a>,
    opens: impl Fn(&Event) -> bool,
    end: TagEnd,
) -> Option<(Events<'a>, Events<'a>, Events<'a>)> {
    let (before, rest) = events.split_at(events.iter().position(opens)?);
    let length = rest.iter().position(|event| *event == Event::End(end))?;
    Some((before, &rest[1..length], &rest[length + 1..]))
}

fn text(events: Events) -> String {
    let words = events.iter().filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => Some(&**text),
        _ => None,
    });
    words.collect()
}

fn html(events: Events) -> String {
    let is_safe = |address: &str| {
        address
            .split_once(':')
            .is_none_or(|(scheme, _)| ["http", "https"].contains(&scheme) || scheme.contains(['?', '#', '/']))
    };
    let safe = events.iter().cloned().filter_map(|mut event| {
        match &mut event {
            Event::Html(_) | Event::InlineHtml(_) => return None,
            Event::InlineMath(formula) => event = typeset(formula, DisplayMode::Inline),
            Event::DisplayMath(formula) => event = typeset(formula, DisplayMode::Block),
            Event::Start(Tag::Link { dest_url, .. }) if !is_safe(dest_url) => *dest_url = "".into(),
            _ => {}
        }
        Some(event)
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, safe);
    html
}

/// A formula as MathML, or as its source if it has a mistake.
fn typeset(formula: &str, display_mode: DisplayMode) -> Event<'static> {
    // The typesetter copies text as it is, so an angle bracket could open a tag.
    let (escaped, storage) = (formula.replace('<', "\\lt ").replace('>', "\\gt "), Storage::new());
    let (mut mathml, parser) = (String::new(), || pulldown_latex::Parser::new(&escaped, &storage));
    let config = RenderConfig { display_mode, ..RenderConfig::default() };
    if parser().all(|event| event.is_ok())
        && pulldown_latex::push_mathml(&mut mathml, parser(), config).is_ok()
    {
        Event::InlineHtml(mathml.into())
    } else {
        Event::Code(formula.to_owned().into())
    }
}
