from riskward.models.scorecard.scoring import predict as predict
