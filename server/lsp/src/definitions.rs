//! Keeps each file's definitions and levels in step with its project. Loading runs in the background.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use projects::{LoadError, Project, SETTINGS_FILE, Settings, Workspace};
use serde_json::{Value, json};
use tower_lsp::lsp_types::{notification::Progress, request::WorkDoneProgressCreate, *};

use crate::{
    publish::{publish, refresh},
    state::{Open, State, lock},
};

/// The projects, and what the user has been told of them.
#[derive(Default)]
pub(crate) struct Definitions {
    workspace: Mutex<Arc<Workspace>>,
    /// The `.td` files that have diagnostics.
    marked: Mutex<BTreeSet<Url>>,
}

/// How often the files behind the definitions are looked at. Not every client can report changes to them.
const POLL: Duration = Duration::from_secs(2);

impl Definitions {
    /// A document that is not on disk belongs to the first folder of the workspace.
    pub fn project(&self, state: &State, uri: &Url) -> Option<Arc<Project>> {
        let path = uri.to_file_path().ok();
        let folder = path.as_deref().and_then(Path::parent).or(state.peer().roots.first().map(AsRef::as_ref))?;
        Some(lock(&self.workspace).clone().project(folder))
    }
}

/// Takes the client's settings, with or without their section around them.
pub(crate) fn configure(state: &Arc<State>, mut settings: Value) {
    let mut own = settings.get_mut("mlir-analyzer").map(Value::take).unwrap_or(settings);
    // These are the editor's own.
    own.as_object_mut().into_iter().for_each(|own| own.retain(|key, _| !matches!(key.as_str(), "server" | "trace")));
    let parsed = if own.is_object() {
        serde_json::from_value(own).map_err(|error| error.to_string())
    } else {
        Ok(Settings::default())
    };
    let settings = parsed.and_then(Settings::checked).unwrap_or_else(|error| {
        state.tell_once(MessageType::WARNING, format!("mlir-analyzer ignores the editor's settings: {error}"));
        Settings::default()
    });
    *lock(&state.definitions.workspace) = Arc::new(Workspace::new(settings, state.peer().roots.clone()));
    state.open_files().into_iter().for_each(|open| follow(state, open));
}

/// Starts to watch the files that definitions come from.
pub(crate) fn watch(state: &Arc<State>) {
    let state = state.clone();
    tokio::spawn(async move {
        let workspace = state.peer().capabilities.workspace.as_ref();
        if workspace.and_then(|it| it.did_change_watched_files?.dynamic_registration) == Some(true) {
            let patterns = ["*.td", SETTINGS_FILE, "tablegen_compile_commands.yml"]
                .map(|name| json!({ "globPattern": format!("**/{name}") }));
            let method = "workspace/didChangeWatchedFiles".to_owned();
            let registration =
                Registration { id: method.clone(), method, register_options: Some(json!({ "watchers": patterns })) };
            _ = state.client.register_capability(vec![registration]).await;
        }
        loop {
            tokio::time::sleep(POLL).await;
            reload(&state, Project::is_stale).await;
        }
    });
}

/// Reads again the projects of the open files for which `has_changed` holds.
pub(crate) async fn reload(state: &Arc<State>, has_changed: impl Fn(&Project) -> bool + Send + 'static) {
    let (files, own) = (state.open_files(), state.clone());
    let changed = tokio::task::spawn_blocking(move || {
        let mut verdicts = BTreeMap::new();
        let is_changed = |open: &Arc<Open>| {
            own.definitions.project(&own, &open.uri).is_some_and(|project| {
                *verdicts
                    .entry(project.root().to_owned())
                    .or_insert_with(|| has_changed(&project).then(|| project.reset()).is_some())
            })
        };
        files.into_iter().filter(is_changed).collect::<Vec<_>>()
    });
    changed.await.unwrap_or_default().into_iter().for_each(|open| follow(state, open));
}

/// Loads what the file's project has for the dialects that the file uses, and reads the file again if that is new.
pub(crate) fn follow(state: &Arc<State>, open: Arc<Open>) {
    let state = state.clone();
    tokio::spawn(async move {
        let Some(project) = state.definitions.project(&state, &open.uri) else { return };
        // If an edit comes first, the pause after it leads here again.
        let Ok(Some(used)) = state.query(&open.uri, |file, _| Some(file.document.dialects())).await else { return };
        let (used, own) = (Arc::new(used), project.clone());
        let wanted = used.clone();
        if tokio::task::spawn_blocking(move || own.needs_loading(&wanted)).await.unwrap_or(false) {
            let own = project.clone();
            _ = with_progress(&state, tokio::task::spawn_blocking(move || own.load(&used))).await;
        }
        report(&state, &project);
        let (registry, levels) = (project.registry(), project.levels());
        let is_current = {
            let file = open.read();
            std::ptr::eq(file.document.registry(), registry) && *file.document.levels() == levels
        };
        if !is_current && state.file(&open.uri).is_some_and(|now| Arc::ptr_eq(&now, &open)) {
            open.write(|file| file.document.configure(registry, levels));
            publish(&state, open);
            refresh(&state).await;
        }
    });
}

async fn with_progress<T>(state: &State, work: impl Future<Output = T>) -> T {
    static NEXT: std::sync::atomic::AtomicI32 = std::sync::atomic::AtomicI32::new(0);
    let token = NumberOrString::Number(NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed));
    let is_shown = state.peer().capabilities.window.as_ref().and_then(|window| window.work_done_progress) == Some(true)
        && state
            .client
            .send_request::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams { token: token.clone() })
            .await
            .is_ok();
    if !is_shown {
        return work.await;
    }
    let send = |progress| {
        state.client.send_notification::<Progress>(ProgressParams {
            token: token.clone(),
            value: ProgressParamsValue::WorkDone(progress),
        })
    };
    send(WorkDoneProgress::Begin(WorkDoneProgressBegin { title: "Loading dialects".into(), ..Default::default() }))
        .await;
    let result = work.await;
    send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
    result
}

/// Marks the errors of the project's `.td` files in those files, and says once what has no place.
fn report(state: &State, project: &Project) {
    project
        .settings_error()
        .into_iter()
        .for_each(|error| state.tell_once(MessageType::WARNING, format!("mlir-analyzer: {error}")));
    let mut found: BTreeMap<Url, Vec<Diagnostic>> = BTreeMap::new();
    for error in project.loaded_dialects().into_values().flat_map(|status| status.errors) {
        let LoadError::File(error) = error else {
            state.tell_once(MessageType::WARNING, format!("mlir-analyzer: {error}"));
            continue;
        };
        // An error inside one of MLIR's classes is the fault of the project's record that uses it.
        let place = error
            .within
            .as_ref()
            .filter(|_| !error.position.file.starts_with(project.root()))
            .unwrap_or(&error.position);
        let Some(Location { uri, range }) = location(place) else { continue };
        let code = Some(NumberOrString::String("tablegen".into()));
        let diagnostic = Diagnostic::new(
            range,
            Some(DiagnosticSeverity::ERROR),
            code,
            Some("mlir-analyzer".into()),
            error.message,
            None,
            None,
        );
        let own = found.entry(uri).or_default();
        own.extend((!own.contains(&diagnostic)).then_some(diagnostic));
    }
    {
        let mut marked = lock(&state.definitions.marked);
        let is_own = |uri: &Url| uri.to_file_path().is_ok_and(|path| path.starts_with(project.root()));
        let cleared: Vec<_> = marked.extract_if(.., is_own).collect();
        marked.extend(found.keys().cloned());
        cleared.into_iter().for_each(|uri| _ = found.entry(uri).or_default());
    }
    for (uri, diagnostics) in found {
        state.send_diagnostics(uri, diagnostics, None);
    }
}

/// A place in a `.td` file.
pub(crate) fn location(position: &ide::TablegenPosition) -> Option<Location> {
    let start = Position::new(position.line.saturating_sub(1), position.column.saturating_sub(1));
    Some(Location::new(Url::from_file_path(&position.file).ok()?, Range::new(start, start)))
}
