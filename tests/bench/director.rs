//! Has the stand-in model follow a plan, and tells planned calls from those that nobody asked for.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::support::model::{Asked, Model, Say};

/// How long the model takes over a step that is timed.
pub const THINKING: Duration = Duration::from_millis(200);

pub struct Director(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    plan: VecDeque<Say>,
    exchanges: Vec<Exchange>,
}

pub struct Exchange {
    pub asked: Asked,
    pub written: String,
    pub planned: bool,
}

impl Director {
    /// `aside` answers whatever is not a step of the plan.
    pub fn of(model: &Model, aside: String) -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        model.be_lenient();
        model.respond(move |asked| {
            let mut state = shared.lock().unwrap();
            let step = state.plan.pop_front_if(|_| asked.body["tools"].get(0).is_some());
            let (planned, say) = (step.is_some(), step.unwrap_or_else(|| Say::text(&aside)));
            state.exchanges.push(Exchange { asked: asked.clone(), written: say.written(), planned });
            Some(say)
        });
        Self(state)
    }

    pub fn plan(&self, steps: impl IntoIterator<Item = Say>) {
        self.0.lock().unwrap().plan.extend(steps);
    }

    pub fn unplanned(&self) -> usize {
        self.0.lock().unwrap().exchanges.iter().filter(|exchange| !exchange.planned).count()
    }

    /// The exchanges since the last time. The plan must have been followed, and none of its tools have failed.
    #[track_caller]
    pub fn take(&self) -> Vec<Exchange> {
        let State { plan, exchanges } = std::mem::take(&mut *self.0.lock().unwrap());
        assert!(plan.is_empty(), "{} steps of the plan were not asked for", plan.len());
        for Exchange { asked, .. } in exchanges.iter().filter(|it| it.planned && it.asked.follows_call()) {
            let result = asked.last_result();
            let failed = ["error", "unknown tool"].iter().any(|sign| result.to_lowercase().contains(sign));
            assert!(!failed, "a tool failed: {result}");
        }
        exchanges
    }

    /// The planned requests of [`Self::take`].
    #[track_caller]
    pub fn steps(&self) -> Vec<Asked> {
        self.take().into_iter().filter(|exchange| exchange.planned).map(|exchange| exchange.asked).collect()
    }
}

/// For each step of one turn, the time from the model's answer to the next request.
pub fn own_times(requests: &[Asked]) -> Vec<Duration> {
    requests.windows(2).map(|pair| pair[1].at - *pair[0].answered.get().unwrap()).collect()
}
